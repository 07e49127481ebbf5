#include "random_programs.hpp"

#include <fmt/core.h>

#include <array>
#include <vector>

namespace bayesat::testing {
namespace {

/// In a form, each capital stands for a random piece: a Number, a Boolean, a Story that gives a number, a
/// block of Lines. V is a number's name, and W, X and Y are the names that the form binds: a number, a
/// boolean, an array.
class FiniteGrammar {
 public:
  explicit FiniteGrammar(Random& random) : random_(random) {}

  std::string program() {
    std::string text =
        "def down n at = if n <= 0 then return at else {\nup <- bernoulli (2/5)\n"
        "if up then down (n - 1) (at + 1) else down (n - 1) at\n}\n"
        "def fork n at = if n <= 0 then uniform_int 0 (at % 2) else {\nk <- uniform_int 0 2\n"
        "if k = 0 then fork (n - 2) 1 else if k = 1 then {\nr <- fork (n - 1) at\nreturn r + 1\n} else {\n"
        "let a = at + 1\nl <- fork (n - 1) a\nr <- fork 0 at\nreturn l - r\n}\n}\n"
        "def noisy n = {\ns <- bernoulli (1 / (2 + abs n))\ncondition s\ncategorical [1, 2]\n}\n"
        "def coins n = {\nc <- uniform_int 0 1\nrest <- coins n\nreturn (c + n, rest)\n}\nv0 <- uniform_int "
        "0 2\n";
    text += lines(3);
    return text +
           expand(pick({"return N", "return B", "return (N, [B, V])", "S", "for i in 1..V % 3 {\nS\n}"}), 2);
  }

 private:
  std::string_view pick(std::initializer_list<std::string_view> forms) {
    return forms.begin()[random_.below(forms.size())];
  }
  std::string any(const std::vector<std::string>& names) { return names[random_.below(names.size())]; }

  std::string lines(int depth) {
    std::string text;
    for (std::uint32_t left = random_.between(1, depth + 1); left > 0; --left) {
      const std::string_view form =
          pick({"W <- S", "W <- S", "W <- S", "let W = N", "X <- bernoulli (1 / (2 + abs N))",
                "condition (B or B)", "W <- S\ncondition (W = V % 2)",
                "X <- bernoulli (if B then 1/3 else 3/4)\ncondition (not X)",
                "let (W, X) = if B then (N, B) else (N, B)", "Y <- for j# in 0..1 + V % 2 {\nS\n}",
                "let Y = [N, N]", "(W, (u#, r#)) <- coins N", "if B then condition B else return ()",
                "u# <- if B then uniform 0 (1/4) else beta 2 (1 + abs N)\ncondition (u# = 1/5)",
                "u# <- bernoulli 0.3\ncondition u#"});
      std::string named(form);
      const std::string number = std::to_string(++names_);
      for (std::size_t at = 0; (at = named.find_first_of("WXY#", at)) != std::string::npos;) {
        named.replace(at, 1,
                      (named[at] == '#'   ? ""
                       : named[at] == 'W' ? "v"
                       : named[at] == 'X' ? "b"
                                          : "a") +
                          number);
      }
      text += expand(named, depth - 1) + "\n";
      if (form.find('W') != std::string::npos) scope_.numbers.push_back("v" + number);
      if (form.find('X') != std::string::npos) scope_.booleans.push_back("b" + number);
      if (form.find('Y') != std::string::npos) scope_.arrays.push_back("a" + number);
    }
    return text;
  }

  std::string piece(char kind, int depth) {
    if (kind == 'V') return any(scope_.numbers);
    if (kind == 'L') return lines(std::max(depth, 1));
    if (kind == 'N' && !scope_.arrays.empty() && random_.below(5U) == 0)
      return any(scope_.arrays) + expand("[V % 2]", 0);
    if (kind == 'B' && !scope_.booleans.empty() && random_.below(3U) == 0) return any(scope_.booleans);
    if (depth <= 0) {
      return expand(kind == 'N'   ? pick({"V", "V", "V", "1", "2"})
                    : kind == 'B' ? pick({"(V < V)", "(V = 1)", "(V > 0)"})
                                  : pick({"uniform_int 0 2", "categorical [1, abs V, 2]", "return V"}),
                    0);
    }
    const Scope outer = scope_;
    std::string text = expand(
        kind == 'N' ? pick({"V", "(N + N)", "(N - N)", "(N * N % 3)", "(if B then N else N)",
                            "[N, N, 0][V % 3]", "(floor (N / 2))", "(if V = 0 then 0 else floor (2 / V))"})
        : kind == 'B'
            ? pick({"(N <= N)", "(N != N)", "(B and B)", "(B or B)", "(not B)", "((N, B) = (N, B))"})
            : pick({"uniform_int 0 (N % 3)", "categorical [1, abs N, 2]", "if B then S else S", "{\nLS\n}",
                    "down (N % 3) N", "fork (N % 3) N", "noisy N", "return N"}),
        depth - 1);
    scope_ = outer;
    return text;
  }

  std::string expand(std::string_view form, int depth) {
    std::string text;
    for (const char c : form) text += c >= 'A' && c <= 'Z' ? piece(c, depth) : std::string(1, c);
    return text;
  }

  struct Scope {
    std::vector<std::string> numbers{"v0"};
    std::vector<std::string> booleans;
    std::vector<std::string> arrays;
  };
  Random& random_;
  Scope scope_;
  int names_ = 0;
};

/// The joint law of the names x0, x1, ..., given the readings so far.
struct JointNormal {
  std::vector<Rational> means;
  std::vector<std::vector<Rational>> covariances;

  void add(const std::vector<Rational>& slopes, Rational mean, Rational variance) {
    std::vector<Rational> row(slopes.size());
    for (std::size_t i = 0; i < slopes.size(); ++i) {
      for (std::size_t j = 0; j < slopes.size(); ++j) row[i] += slopes[j] * covariances[i][j];
      mean += slopes[i] * means[i];
      variance += slopes[i] * row[i];
      covariances[i].push_back(row[i]);
    }
    row.push_back(variance);
    means.push_back(mean);
    covariances.push_back(row);
  }

  void observe_last(const Rational& seen) {
    const std::vector<Rational> row = covariances.back();
    const Rational error = seen - means.back();
    for (std::size_t i = 0; i < row.size(); ++i) {
      means[i] += row[i] / row.back() * error;
      for (std::size_t j = 0; j < row.size(); ++j) covariances[i][j] -= row[i] * row[j] / row.back();
    }
  }
};

}  // namespace

std::string random_finite_program(Random& random) {
  return FiniteGrammar(random).program();
}

std::string random_mixed_program(Random& random) {
  // {0} is a new real number, and {1} and {2} are earlier ones. All readings are mild, so weights stay even.
  const std::vector<std::string> lines{"{0} <- normal ({1} - {2} / 2) 1",
                                       "{0} <- normal ({1} + p) 1",
                                       "{0} <- normal (if b then {1} else log 2) 1",
                                       "{0} <- normal ({1} + log 3) (sqrt 2)",
                                       "{0} <- normal (abs {1} + {2}) 1",
                                       "let {0} = {1} / 2 + {2}",
                                       "{0} <- normal ({1} + {2}) 4\ncondition ({0} = 3)",
                                       "{0} <- normal ({1} - r) 3\ncondition ({0} = -2)",
                                       "{0} <- if b then normal {1} 3 else normal {2} 4\ncondition ({0} = 2)",
                                       "{0}' <- bernoulli p\ncondition {0}'\nlet {0} = {1}",
                                       "{0}' <- bernoulli (1 - p)\ncondition {0}'\nlet {0} = {1} + 1",
                                       "{0} <- geometric p\ncondition ({0} = 2)",
                                       "{0} <- poisson (r / 2)\ncondition ({0} = 2)",
                                       "{0} <- exponential (2 * r)\ncondition ({0} = 0.3)",
                                       "{0} <- gamma 2 r\ncondition ({0} = 2)",
                                       "{0} <- wait {1}",
                                       "{0}' <- for i in 0..k {{ condition ({1} + i > -3) }}\nlet {0} = {2}"};
  std::string text =
      "def wait x = {\nmore <- bernoulli 0.3\nif more then wait (x + 1) else return x\n}\n"
      "p <- beta 2 2\nr <- gamma 3 2\nb <- bernoulli 0.5\nk <- poisson 1\nx0 <- normal 0 1\n";
  const std::uint32_t count = random.between(3, 7);
  for (std::uint32_t i = 1; i <= count; ++i) {
    const std::array earlier{random.below(i), random.below(i)};
    text += fmt::format(fmt::runtime(lines[random.below(lines.size())] + "\n"), fmt::format("x{}", i),
                        fmt::format("x{}", earlier[0]), fmt::format("x{}", earlier[1]));
  }
  return text + fmt::format("return (x{0} + x{1}, x{0} * x{0}, p, r)\n", count, random.below(count));
}

NormalProgram random_normal_program(Random& random) {
  const auto small = [&] { return static_cast<int>(random.below(7U)) - 3; };
  std::string text = "def noisy m v = normal m (sqrt v)\n";
  JointNormal joint;
  const std::uint32_t count = random.between(2, 12);
  for (std::uint32_t i = 0; i <= count; ++i) {
    const int offset = small();
    std::string mean = std::to_string(offset);
    std::vector<Rational> slopes(i);
    for (std::uint32_t left = i == 0 ? 0 : random.between(i == count ? 1 : 0, 3); left > 0; --left) {
      const std::uint32_t parent = random.below(i);
      const int slope = small();
      const bool divides = slope != 0 && random.below(2U) == 0;
      slopes[parent] += divides ? ratio(-1, slope) : Rational(slope);
      mean +=
          divides ? fmt::format(" + -x{} / {}", parent, slope) : fmt::format(" + {} * x{}", slope, parent);
    }
    enum Line { sum, reading, draw };
    const Line line = i == count ? sum : static_cast<Line>(std::min<std::uint32_t>(random.below(4U), draw));
    const int spread = static_cast<int>(random.between(1, 3));
    const bool calls = random.below(2U) == 0;
    joint.add(slopes, offset, line == sum ? 0 : calls ? spread : spread * spread);
    text += line == sum ? fmt::format("let x{} = {}\n", i, mean)
                        : fmt::format("x{} <- {} ({}) {}\n", i, calls ? "noisy" : "normal", mean, spread);
    if (line != reading) continue;
    const int seen = small();
    joint.observe_last(seen);
    text += fmt::format("condition (x{} = {})\n", i, seen);
  }
  return {text + fmt::format("return x{}\n", count), joint.means.back(), joint.covariances.back().back()};
}

}  // namespace bayesat::testing
