#include "bayesat/teaching/explain/counting.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bayesat/number/decimal.hpp"
#include "bayesat/search/trace.hpp"
#include "bayesat/teaching/explain/models.hpp"
#include "bayesat/teaching/notation.hpp"

namespace bayesat::teaching {
namespace {

using search::Event;

constexpr std::size_t most_search_lines = 80;

/// Indents each branch under its component, and each component under its branch.
class SearchNarrator {
 public:
  SearchNarrator(const CountingProblem& problem, const Vocabulary& vocabulary)
      : problem_(problem), vocabulary_(vocabulary) {}

  Section narrate(const search::Trace& trace) {
    if (trace.factor == 0) {
      say("Following the unit clauses leaves an empty clause, or only weight 0: the count is 0.");
      return section_;
    }
    if (trace.denominator != 1)
      say(fmt::format("Scale the weights to integers, which multiplies the count by {}.",
                      shortened(trace.denominator)));
    if (!trace.forced.empty()) say("Unit clauses force " + literals_text(trace.forced) + ".");
    if (!trace.freed.empty()) say("No clause is left for " + variables_text(trace.freed) + ".");
    for (const Event& event : trace.events) follow(event);
    if (section_.remarks.size() > most_search_lines) {
      const std::size_t rest = section_.remarks.size() - most_search_lines;
      section_.remarks.resize(most_search_lines);
      say(fmt::format("The search goes on like this for {}.", counted(rest, "more line")));
    }
    std::vector<Integer> factors;
    if (trace.factor != 1) factors.push_back(trace.factor);
    if (!trace.events.empty()) factors.push_back(trace.events.back().value);
    const std::string scaled = equation(factors, " · ", trace.count * trace.denominator);
    say(trace.denominator == 1
            ? "The count is " + scaled + "."
            : fmt::format("The scaled count is {}, so the count is {}.", scaled, shortened(trace.count)));
    return section_;
  }

 private:
  struct Level {
    std::optional<std::size_t> line;  ///< Which gets its count when it ends.
    bool is_component;
    std::vector<Integer> parts;
  };

  void say(const std::string& text) {
    const auto depth = static_cast<std::size_t>(
        std::ranges::count_if(levels_, [](const Level& it) { return it.line.has_value(); }));
    section_.say(std::string(2 * depth, ' ') + text);
  }

  std::string literals_text(std::span<const Literal> literals) const {
    return listed(literals.size(), ", ",
                  [&](std::size_t i) { return literal_text(literals[i], vocabulary_); });
  }

  std::string variables_text(const std::vector<Variable>& variables) const {
    return listed(variables.size(), ", ",
                  [&](std::size_t i) { return literal_text(positive(variables[i]), vocabulary_); });
  }

  static std::string equation(const std::vector<Integer>& parts, std::string_view sign,
                              const Rational& result) {
    if (parts.size() < 2) return shortened(result);
    return listed(parts.size(), sign, [&](std::size_t i) { return shortened(parts[i]); }) + " = " +
           shortened(result);
  }

  void open_branch(const Event& event) {
    if (levels_.empty()) return levels_.push_back({std::nullopt, false, {}});
    std::string line = "If " + literal_text(event.literals.front(), vocabulary_);
    if (event.literals.size() > 1) line += ", then " + literals_text(std::span(event.literals).subspan(1));
    if (!event.freed.empty()) line += fmt::format(" (with {} free)", variables_text(event.freed));
    say(line);
    levels_.push_back({section_.remarks.size() - 1, false, {}});
  }

  /// A branch's count is its components' times what its own variables count for, which is the rest.
  void end(const Integer& value) {
    Level level = std::move(levels_.back());
    levels_.pop_back();
    const Integer of_components = product(level.parts);
    if (!level.is_component && of_components != 0 && value != of_components)
      level.parts.insert(level.parts.begin(), value / of_components);
    const std::string count = equation(level.parts, level.is_component ? " + " : " · ", value);
    if (level.line) section_.remarks[*level.line].text += ": " + count;
    if (!level.line && level.parts.size() > 1)
      say("These parts share no variable, so their counts multiply: " + count + ".");
    if (!levels_.empty()) levels_.back().parts.push_back(value);
  }

  void follow(const Event& event) {
    const std::string clauses = formula_text({0, event.clauses}, vocabulary_);
    switch (event.kind) {
      case Event::Kind::branch:
        return open_branch(event);
      case Event::Kind::refuted:
        if (levels_.empty()) return say("Every way to assign the rest ends in an empty clause.");
        say("If " + literal_text(event.literals.front(), vocabulary_) + ", there is no model: 0");
        return levels_.back().parts.push_back(0);
      case Event::Kind::component:
        say("Count " + clauses);
        return levels_.push_back({section_.remarks.size() - 1, true, {}});
      case Event::Kind::known:
        say(fmt::format("Count {}: {}, {}", clauses, shortened(event.value),
                        is_hidden(event.clauses) ? "as it has a model and no shown variable" : "as before"));
        return levels_.back().parts.push_back(event.value);
      case Event::Kind::end:
        return end(event.value);
    }
  }

  bool is_hidden(const Lists<Literal>& clauses) const {
    return problem_.shown && std::ranges::none_of(clauses.items(), [&](Literal literal) {
             return std::ranges::count(*problem_.shown, literal.variable()) > 0;
           });
  }

  const CountingProblem& problem_;
  const Vocabulary& vocabulary_;
  Section section_{"Count the models: branches add up, and parts that share no variable multiply"};
  std::vector<Level> levels_;
};

Section the_formula(const CountingProblem& problem, const Vocabulary& vocabulary) {
  Section section{"The formula"};
  write_out(section, problem.formula, {{}, vocabulary.names});
  if (!vocabulary.gates.empty())
    section.say(
        "A number in brackets stands for a nested part. Its clauses define it, so it adds no models.");
  if (problem.weights) section.say("Each model counts with the product of its literals' weights.");
  if (problem.shown)
    section.say(fmt::format("Models that agree on the {} count once.",
                            counted(problem.shown->size(), "shown variable")));
  return section;
}

Section search_summary(questions::CountEngine engine, const questions::Statistics& work) {
  Section section{"The work, which is too long to show"};
  if (engine == questions::CountEngine::enumerate) return {section.title, {{"Every assignment was tried."}}};
  if (engine == questions::CountEngine::eliminate)
    return {section.title, {{"The network engine answered Cooper's network for the formula."}}};
  section.say(fmt::format("Simplification left {} and {}.", counted(work["open_variables"], "variable"),
                          counted(work["open_clauses"], "clause")));
  if (work["width"] > 0)
    section.say(fmt::format("The branching followed a tree decomposition of width {}.", work["width"]));
  section.say(fmt::format("The search made {}, met {}, and split off {}.",
                          counted(work["decisions"], "decision"), counted(work["conflicts"], "conflict"),
                          counted(work["components"], "part")));
  section.say(
      fmt::format("Of those parts, {} had been counted before, {} were counted by truth table, and {} by "
                  "variable elimination.",
                  work["cache_hits"], work["truth_tables"], work["delegated"]));
  return section;
}

}  // namespace

Section explain_search(const CountingProblem& problem, const Vocabulary& vocabulary, const Budget& budget) {
  return SearchNarrator(problem, vocabulary).narrate(search::trace(problem, budget));
}

Explanation explain_count(const CountingProblem& problem, const Vocabulary& vocabulary,
                          const questions::CountAnswer& answer, const Budget& budget) {
  return {the_formula(problem, vocabulary), is_small(problem.formula)
                                                ? explain_search(problem, vocabulary, budget)
                                                : search_summary(answer.engine, answer.statistics)};
}

Explanation explain_majsat(const Formula& cnf, const Vocabulary& vocabulary, const Rational& threshold,
                           const questions::MajsatAnswer& answer, const Budget& budget) {
  const CountingProblem problem{cnf};
  const std::size_t inputs = cnf.variables - vocabulary.gates.size();
  Section comparison{"Compare with the threshold"};
  Section work = search_summary(answer.engine, answer.statistics);
  Bounds fraction = answer.fraction;
  if (is_small(cnf)) {
    const search::Trace trace = search::trace(problem, budget);
    work = SearchNarrator(problem, vocabulary).narrate(trace);
    fraction.lower = fraction.upper = trace.count / power_of_two(inputs);
  }
  if (fraction.is_exact()) {
    comparison.say(fmt::format("{} of the 2^{} assignments are models: a share of {}.",
                               shortened(fraction.lower * power_of_two(inputs)), inputs,
                               shortened(fraction.lower)));
  } else {
    comparison.say(
        "Clauses that share no variable bound the share of models from above, and finished branches from "
        "below.");
    comparison.say(fmt::format("The work stopped once the share lay between {} and {}.",
                               scientific(fraction.lower, 6, Rounding::down),
                               scientific(fraction.upper, 6, Rounding::up)));
  }
  const bool above = fraction.lower > threshold;
  comparison.say(fmt::format("That is {}more than {}, so the answer is {}.", above ? "" : "not ",
                             shortened(threshold), above ? "yes" : "no"));
  return {the_formula(problem, vocabulary), work, comparison};
}

}  // namespace bayesat::teaching
