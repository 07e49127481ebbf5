#include "bayesat/formats/formulas/dimacs_directives.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "bayesat/formats/files/allowance.hpp"
#include "bayesat/formats/files/text.hpp"
#include "bayesat/number/decimal.hpp"

namespace bayesat {
namespace {

struct Type {
  bool weighted;
  bool projected;

  bool operator==(const Type&) const = default;
};

std::optional<Type> type_named(std::string_view word) {
  if (equal_ignoring_case(word, "mc")) return Type{false, false};
  if (equal_ignoring_case(word, "wmc")) return Type{true, false};
  if (equal_ignoring_case(word, "pmc")) return Type{false, true};
  if (equal_ignoring_case(word, "pwmc") || equal_ignoring_case(word, "wpmc")) return Type{true, true};
  return std::nullopt;
}

class Interpreter {
 public:
  Interpreter(const DimacsDirectives& lines, const Input& input, DimacsFile& file, const Budget& budget)
      : lines_(lines),
        input_(input),
        file_(file),
        variables_(file.problem.formula.variables),
        allowance_(input, budget) {}

  void run() {
    const auto& weight_lines = lines_.weights.empty() ? lines_.cachet_weights : lines_.weights;
    const Type type = declared_type().value_or(Type{!weight_lines.empty(), !lines_.shown.empty()});
    if (type.projected) {
      read_projection();
    } else if (!lines_.shown.empty()) {
      warn(lines_.shown.front(), "the 'c t' line asks for no projection, so the shown variables are ignored");
    }
    if (type.weighted) {
      read_weights();
    } else if (!weight_lines.empty()) {
      warn(weight_lines.front(), "the 'c t' line asks for no weights, so the weights are ignored");
    }
  }

 private:
  void warn(std::string_view line, const std::string& remark) {
    file_.warnings.push_back(located(input_.position(place_of(line)), remark));
  }
  [[noreturn]] void refuse(std::string_view line, const std::string& cause) const {
    input_.refuse(place_of(line), cause);
  }

  std::optional<Type> declared_type() const {
    std::optional<Type> declared;
    for (std::string_view line : lines_.types) {
      const std::string_view word = take_word(line);
      const auto type = type_named(word);
      if (!type)
        refuse(word, fmt::format("unknown problem type {}; expected mc, wmc, pmc or pwmc", in_quotes(word)));
      if (declared && declared != type) refuse(word, "this 'c t' line contradicts an earlier one");
      declared = type;
    }
    return declared;
  }

  Literal literal_named(std::string_view word) const {
    const bool negated = word.starts_with('-');
    const auto number = parse_count(word.substr(negated || word.starts_with('+') ? 1 : 0));
    if (number.value_or(0) == 0) refuse(word, "expected a variable's number, but found " + in_quotes(word));
    if (*number > variables_) {
      refuse(word, fmt::format("variable {} is beyond the {} that the header declares", *number, variables_));
    }
    return {Variable{static_cast<std::uint32_t>(*number - 1)}, !negated};
  }

  void require_end(std::string_view rest) const {
    std::string_view word = take_word(rest);
    if (word == "0") word = take_word(rest);
    if (!word.empty() && word != "c") refuse(word, "expected the line to end, but found " + in_quotes(word));
  }

  void read_projection() {
    if (lines_.shown.empty()) {
      warn(lines_.types.front(),
           "no 'c p show' line follows, so no variable is shown and the count is 1 or 0");
    }
    std::vector<Variable>& shown = file_.problem.shown.emplace();
    for (std::string_view line : lines_.shown) {
      for (auto word = take_word(line); !word.empty() && word != "0"; word = take_word(line)) {
        const Literal literal = literal_named(word);
        if (!literal.is_positive())
          refuse(word, "a projection lists variables, but found " + in_quotes(word));
        shown.push_back(literal.variable());
      }
      require_end(line);
    }
    std::ranges::sort(shown);
    shown.erase(std::unique(shown.begin(), shown.end()), shown.end());
  }

  bool is_hidden(Variable variable) const {
    return file_.problem.shown && !std::ranges::binary_search(*file_.problem.shown, variable);
  }

  Rational weight_named(std::string_view word) {
    if (word.empty()) refuse(word, "the weight is missing");
    try {
      Rational weight = parse_rational(word);
      const std::size_t bits = bit_length(weight.get_num()) + bit_length(weight.get_den());
      allowance_.claim(bits / 4);
      allowance_.spend(100 + bits);
      return weight;
    } catch (const InputError& error) {
      refuse(word, std::string("the weight ") + error.what());
    }
  }

  void set_weight(Literal literal, Rational weight, std::string_view line) {
    Rational& slot = (*file_.problem.weights)[literal.code()];
    if (given_[literal.code()] && slot != weight) {
      refuse(line, fmt::format("literal {} has two different weights", take_word(line)));
    }
    given_[literal.code()] = true;
    slot = std::move(weight);
  }

  void read_weights() {
    const bool cachet = !lines_.cachet_weights.empty();
    if (cachet && !lines_.weights.empty()) {
      refuse(lines_.cachet_weights.front(),
             "the file has both Cachet's 'w' lines and 'c p weight' lines, which differ on unlisted "
             "variables; keep one kind");
    }
    constexpr std::size_t bytes_a_rational = 96;
    const std::size_t literals = 2 * std::size_t{variables_};
    allowance_.claim(literals * bytes_a_rational);
    std::vector<Rational>& weights = file_.problem.weights.emplace();
    weights.reserve(literals);
    for (const Rational unlisted(1, cachet ? 2 : 1); weights.size() < literals; allowance_.spend(20))
      weights.push_back(unlisted);
    given_.resize(literals);
    std::optional<std::string_view> hidden;
    for (const std::string_view line : cachet ? lines_.cachet_weights : lines_.weights) {
      std::string_view rest = line;
      const Literal literal = literal_named(take_word(rest));
      Rational weight = weight_named(take_word(rest));
      require_end(rest);
      if (is_hidden(literal.variable())) {
        hidden = hidden.value_or(line);
      } else if (cachet) {
        set_cachet_weights(literal, weight, line);
      } else {
        set_weight(literal, std::move(weight), line);
      }
    }
    if (hidden) warn(*hidden, "weights on variables that are not shown are ignored");
    complete_lone_weights();
  }

  void set_cachet_weights(Literal literal, const Rational& weight, std::string_view line) {
    if (!literal.is_positive())
      refuse(line, "a Cachet 'w' line takes a variable; for a literal, write 'c p weight LITERAL WEIGHT 0'");
    const bool unweighted = weight == -1;
    if (!unweighted && (weight < 0 || weight > 1)) {
      refuse(line,
             fmt::format("the Cachet weight of variable {} is neither -1 nor within 0..1", take_word(line)));
    }
    set_weight(literal, unweighted ? Rational(1) : weight, line);
    set_weight(~literal, unweighted ? Rational(1) : Rational(1 - weight), line);
  }

  void complete_lone_weights() {
    bool warned = false;
    for (std::string_view line : lines_.weights) {
      const std::string_view word = take_word(line);
      const Literal literal = literal_named(word);
      if (!given_[literal.code()] || given_[(~literal).code()]) continue;
      const Rational& weight = (*file_.problem.weights)[literal.code()];
      if (weight < 0 || weight > 1) {
        refuse(word,
               fmt::format("literal {} has a weight outside 0..1, so its negation needs a weight too", word));
      }
      set_weight(~literal, 1 - weight, line);
      if (std::exchange(warned, true)) continue;
      warn(word, fmt::format("literal {} has a weight W and its negation has none; every such negation gets "
                             "1 - W, though counters differ on this",
                             word));
    }
  }

  const DimacsDirectives& lines_;
  const Input& input_;
  DimacsFile& file_;
  std::uint32_t variables_;
  Allowance allowance_;
  std::vector<bool> given_;  ///< By literal code.
};

}  // namespace

void DimacsDirectives::add_comment(std::string_view comment) {
  const std::string_view first = take_word(comment);
  std::string_view rest = comment;
  const std::string_view second = take_word(rest);
  // Prose such as "c t is the time" or "c ind set follows" stays a comment.
  if (first == "t" && !second.empty() && (type_named(second) || trimmed(rest).empty()))
    types.push_back(comment);
  if (first == "ind" && !second.empty() && !is_letter(second.front())) shown.push_back(comment);
  if (first == "p" && second == "show") shown.push_back(rest);
  if (first == "p" && second == "weight") weights.push_back(rest);
}

void DimacsDirectives::apply(const Input& input, DimacsFile& file, const Budget& budget) const {
  Interpreter(*this, input, file, budget).run();
}

}  // namespace bayesat
