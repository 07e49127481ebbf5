#include "bayesat/formats/formulas/dimacs_directives.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "bayesat/formats/files/allowance.hpp"
#include "bayesat/formats/files/text.hpp"
#include "bayesat/formats/formulas/literal_weights.hpp"
#include "bayesat/number/decimal.hpp"

namespace bayesat {
namespace {

struct CountType {
  bool weighted;
  bool projected;

  bool operator==(const CountType&) const = default;
};

struct WeightLine {
  Literal literal;
  Rational weight;
  std::string_view text;
};

constexpr std::size_t bytes_a_weight = 96;

class DirectiveReader {
  using enum Directive;

 public:
  DirectiveReader(const DimacsDirectives& lines, const Input& input, StatedProblem& stated,
                  Warnings& warnings, const Budget& budget)
      : lines_(lines), input_(input), stated_(stated), warnings_(warnings), allowance_(input, budget) {}

  void run() {
    refuse_unread_lines();
    const bool has_factor = read_factor();
    const Directive dialect = weight_dialect();
    const CountType present{has(dialect), has(show)};
    const CountType asked = declared_type().value_or(present);
    // Arjun's factor goes with its projection, also where it keeps the `c t mc` of its input.
    if (asked.projected || (has_factor && present.projected)) {
      if (!problem_.shown) read_projection(asked.weighted);
    } else if (present.projected) {
      warn(lines_[show].front(), "the 'c t' line asks for no projection, so the shown variables are ignored");
    }
    if (asked.weighted) {
      if (!problem_.weights) read_weights(dialect);
    } else if (present.weighted) {
      warn(lines_[dialect].front(), "the 'c t' line asks for no weights, so the weights are ignored");
    }
  }

 private:
  bool has(Directive kind) const { return !lines_[kind].empty(); }
  void warn(std::string_view line, const std::string& remark) {
    warnings_.push_back(located(input_.position(place_of(line)), remark));
  }
  [[noreturn]] void refuse(std::string_view line, const std::string& cause) const {
    input_.refuse(place_of(line), cause);
  }

  void refuse_unread_lines() const {
    for (const std::string_view line : lines_[unknown]) {
      refuse(line,
             in_quotes(trimmed(line)) +
                 " looks like a directive, but is none of 'c p show', 'c p weight' and 'c MUST MULTIPLY "
                 "BY'; correct it, or start it with 'c -' if it is only a remark");
    }
    for (const std::string_view line : lines_[maximise])
      refuse(line, "'c max' makes this a Max#SAT problem, which bayesat does not read");
    if (has(hidden) && !has(show))
      refuse(lines_[hidden].front(), "'c p exist' needs a 'c p show' line that lists the variables to count");
  }

  std::optional<CountType> declared_type() const {
    std::optional<CountType> declared;
    for (std::string_view line : lines_[type]) {
      const std::string_view word = take_word(line);
      if (!is_any_of(word, {"mc", "wmc", "pmc", "pwmc", "wpmc"})) {
        refuse(word, fmt::format("unknown problem type {}; expected mc, wmc, pmc or pwmc", in_quotes(word)));
      }
      const CountType named{word.find_first_of("wW") != word.npos, word.find_first_of("pP") != word.npos};
      if (declared && declared != named) refuse(word, "this 'c t' line contradicts an earlier one");
      declared = named;
    }
    return declared;
  }

  Literal literal_named(std::string_view word) {
    std::uint32_t& variables = problem_.formula.variables;
    const Literal literal = parse_literal(input_, word, lines_.may_add_variables ? max_variables : variables);
    variables = std::max(variables, index(literal.variable()) + 1);
    return literal;
  }

  /// Takes the next word of the line.
  Rational take_number(std::string_view& line, std::string_view what) {
    const std::string_view word = take_word(line);
    if (word.empty()) refuse(word, fmt::format("the {} is missing", what));
    if (word.ends_with('i') || word.ends_with('j') || word.starts_with('('))
      refuse(word, fmt::format("the {} is a complex number, and bayesat counts with rational ones", what));
    try {
      Rational number = parse_rational(word);
      const std::size_t bits = bit_length(number.get_num()) + bit_length(number.get_den());
      allowance_.reserve(bytes_a_weight + bits / 4);
      allowance_.spend(100 + bits);
      return number;
    } catch (const InputError& error) {
      refuse(word, fmt::format("the {} {}", what, error.what()));
    }
  }

  void require_end(std::string_view rest, bool follows_number = true) const {
    std::string_view word = take_word(rest);
    if (word == "0") word = take_word(rest);
    if (word.empty() || word == "c") return;
    const bool imaginary = follows_number && word.find_first_of("+-0123456789") == 0;
    refuse(word, "expected the line to end, but found " + in_quotes(word) +
                     (imaginary ? "; bayesat does not read complex weights" : ""));
  }

  bool read_factor() {
    std::vector<std::string_view> factors = lines_[multiply];
    factors.insert(factors.end(), lines_[shift].begin(), lines_[shift].end());
    if (factors.empty()) return false;
    if (factors.size() > 1)
      refuse(factors[1], "a second factor; write one 'c MUST MULTIPLY BY' line with the whole of it");
    std::string_view line = trimmed(factors.front());
    const std::size_t base = line.starts_with("2**") ? 3 : line.starts_with("2^") ? 2 : 0;
    if (has(shift) || base > 0) {
      line.remove_prefix(has(shift) ? 0 : base);
      const auto exponent = parse_count(take_word(line));
      if (!exponent || *exponent > max_variables)
        refuse(line, fmt::format("the power of two must be a whole number from 0 to {}", max_variables));
      stated_.factor = power_of_two(*exponent);
    } else {
      stated_.factor = take_number(line, "factor");
    }
    require_end(line);
    return true;
  }

  std::vector<Variable> variables_listed(Directive kind) {
    std::vector<Variable> listed;
    for (std::string_view line : lines_[kind]) {
      for (auto word = take_word(line); !word.empty() && word != "0"; word = take_word(line)) {
        const Literal literal = literal_named(word);
        if (!literal.is_positive())
          refuse(word, "a projection lists variables, but found " + in_quotes(word));
        listed.push_back(literal.variable());
      }
      require_end(line, false);
    }
    std::ranges::sort(listed);
    return listed;
  }

  void read_projection(bool weighted) {
    if (!has(show)) {
      refuse(
          lines_[type].front(),
          "this asks for a projection, but no 'c p show' line says onto what, and counters differ on that; "
          "add one ('c p show 0' shows no variable), or remove the 'c t' line");
    }
    std::vector<Variable>& shown = problem_.shown.emplace(variables_listed(show));
    // Showing a variable that the others define changes no count, but it lets its weights count.
    if (weighted && has(optional_show)) {
      const std::vector<Variable> defined = variables_listed(optional_show);
      for (std::string_view line : lines_[weight]) {
        const Variable variable = literal_named(take_word(line)).variable();
        if (std::ranges::binary_search(defined, variable)) shown.push_back(variable);
      }
      std::ranges::sort(shown);
    }
    shown.erase(std::unique(shown.begin(), shown.end()), shown.end());
  }

  bool is_counted(Variable variable) const {
    return !problem_.shown || std::ranges::binary_search(*problem_.shown, variable);
  }

  /// The one kind of line that gives the weights.
  Directive weight_dialect() const {
    std::optional<Directive> found;
    for (const Directive kind : {weight, weight_list, w_line}) {
      if (!has(kind)) continue;
      if (found) {
        refuse(lines_[kind].front(),
               "the file has both this kind of weight line and another; keep only 'c p weight', only "
               "'c weights' or only 'w' lines");
      }
      found = kind;
    }
    return found.value_or(weight);
  }

  /// Two weights for each variable in turn, its positive literal's first.
  std::vector<WeightLine> listed_weights() {
    std::vector<WeightLine> found;
    for (std::string_view line : lines_[weight_list]) {
      while (!trimmed(line).empty()) {
        const Literal literal = Literal::from_code(static_cast<std::uint32_t>(found.size()));
        found.push_back({literal, take_number(line, "weight"), line});
      }
    }
    if (found.size() % 2 == 1 && found.back().weight == 0) found.pop_back();
    std::uint32_t& variables = problem_.formula.variables;
    if (lines_.may_add_variables && found.size() / 2 <= max_variables)
      variables = std::max(variables, static_cast<std::uint32_t>(found.size() / 2));
    if (found.size() != 2 * std::size_t{variables}) {
      refuse(lines_[weight_list].front(),
             fmt::format("'c weights' needs two numbers for each of the {} variables, but has {}", variables,
                         found.size()));
    }
    return found;
  }

  std::vector<WeightLine> weight_lines(Directive dialect) {
    if (dialect == weight_list) return listed_weights();
    std::vector<WeightLine> found;
    found.reserve(lines_[dialect].size());
    for (std::string_view line : lines_[dialect]) {
      found.push_back({literal_named(take_word(line)), take_number(line, "weight"), line});
      require_end(line);
    }
    return found;
  }

  void read_weights(Directive dialect) {
    std::vector<WeightLine> found = weight_lines(dialect);
    const bool headless_w = dialect == w_line && !lines_.weighted_header;
    const bool cachet = headless_w && std::ranges::all_of(found, [](const WeightLine& it) {
                          return it.literal.is_positive();
                        });
    const auto hidden_line = std::ranges::find_if(
        found, [&](const WeightLine& line) { return !is_counted(line.literal.variable()); });
    if (hidden_line != found.end())
      warn(hidden_line->text, "weights on variables that are not shown are ignored");
    allowance_.reserve(2 * std::size_t{problem_.formula.variables} * bytes_a_weight);
    LiteralWeights weights(problem_.formula.variables, Rational(1, cachet ? 2 : 1));
    for (WeightLine& line : found) {
      if (!is_counted(line.literal.variable())) continue;
      input_.at(place_of(line.text), [&] {
        cachet ? set_cachet_weights(weights, line) : weights.set(line.literal, std::move(line.weight));
      });
    }
    if (dialect == weight) complete_lone_weights(weights, found);
    if (headless_w && !cachet) require_every_literal(weights);
    problem_.weights = weights.take();
  }

  static void set_cachet_weights(LiteralWeights& weights, const WeightLine& line) {
    const bool unweighted = line.weight == -1;
    if (!unweighted && (line.weight < 0 || line.weight > 1)) {
      throw InputError(fmt::format("the Cachet weight of variable {} is neither -1 nor within 0..1",
                                   dimacs_number(line.literal)));
    }
    weights.set(line.literal, unweighted ? Rational(1) : line.weight);
    weights.set(~line.literal, unweighted ? Rational(1) : Rational(1 - line.weight));
  }

  void complete_lone_weights(LiteralWeights& weights, const std::vector<WeightLine>& found) {
    bool warned = false;
    for (const WeightLine& line : found) {
      const bool lone = input_.at(place_of(line.text), [&] { return weights.complete(line.literal); });
      if (!lone || std::exchange(warned, true)) continue;
      warn(line.text, fmt::format("literal {} has a weight W and its negation has none; by the competition's "
                                  "rule, every such negation gets 1 - W",
                                  dimacs_number(line.literal)));
    }
  }

  /// Counters that read such `w` lines under `p cnf` differ on what a missing one means.
  void require_every_literal(const LiteralWeights& weights) const {
    for (std::uint32_t code = 0; code < 2 * problem_.formula.variables; ++code) {
      const Literal literal = Literal::from_code(code);
      if (weights.has(literal) || !is_counted(literal.variable())) continue;
      refuse(lines_[w_line].front(),
             fmt::format("these 'w' lines weigh literals, and {} has none; list every literal, or write the "
                         "header 'p wcnf', under which an unlisted literal weighs 1",
                         dimacs_number(literal)));
    }
  }

  const DimacsDirectives& lines_;
  const Input& input_;
  StatedProblem& stated_;
  CountingProblem& problem_ = stated_.problem;
  Warnings& warnings_;
  Allowance allowance_;
};

}  // namespace

void DimacsDirectives::apply(const Input& input, StatedProblem& stated, Warnings& warnings,
                             const Budget& budget) const {
  DirectiveReader(*this, input, stated, warnings, budget).run();
}

Literal parse_literal(const Input& input, std::string_view word, std::uint32_t variables) {
  const bool negated = word.starts_with('-');
  const std::string_view digits = word.substr(negated || word.starts_with('+') ? 1 : 0);
  const std::uint64_t number = parse_count(digits).value_or(0);
  if (number == 0) input.refuse(place_of(word), "expected a literal, but found " + in_quotes(word));
  if (number > variables) {
    input.refuse(place_of(word),
                 fmt::format("variable {:.40} is beyond the {} that the header declares", digits, variables));
  }
  return {Variable{static_cast<std::uint32_t>(number - 1)}, !negated};
}

}  // namespace bayesat
