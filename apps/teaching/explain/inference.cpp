#include "bayesat/teaching/explain/inference.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bayesat/eliminate/working.hpp"
#include "bayesat/number/decimal.hpp"
#include "bayesat/teaching/notation.hpp"

namespace bayesat::teaching {
namespace {

using eliminate::Working;

constexpr std::size_t most_entries = 400;
constexpr std::size_t most_factors = 24;

std::string probability_text(const Network& network, const Evidence& evidence) {
  std::vector<std::string> parts;
  if (!evidence.findings.empty()) parts.push_back(findings_text(network, evidence.findings));
  if (!evidence.likelihoods.empty()) parts.emplace_back("the soft evidence");
  return "Pr(" + (parts.empty() ? "no evidence" : joined(parts, ", ")) + ")";
}

class EliminationNarrator {
 public:
  EliminationNarrator(const Network& network, const Evidence& evidence, const Working& working)
      : network_(network),
        evidence_(evidence),
        working_(working),
        section_{"Find " + probability_text(network, evidence)} {}

  Section narrate() {
    if (!working_.barren.empty())
      section_.say("Leave out " + names(working_.barren) +
                   ": a vertex with no evidence at or below it sums to 1.");
    if (working_.impossible) {
      section_.say(
          "Following the zeros in the tables leaves some vertex without a state, so the probability is 0.");
      return section_;
    }
    say_propagation();
    if (!working_.order.empty()) section_.say("Eliminate in the order " + names(working_.order) + ".");
    if (working_.probability) {
      for (const Working::Factor& factor : working_.factors) say_factor(factor);
      say_product();
    } else {
      section_.say(
          fmt::format("That order has width {}, and its largest table has about 2^{:.0f} entries. The tables "
                      "are too many or too large to show.",
                      working_.width, working_.log2_largest_table));
    }
    return section_;
  }

 private:
  std::string name(std::uint32_t variable) const {
    return variable < network_.size() ? network_.nodes[variable].name
                                      : fmt::format("helper{}", variable - network_.size() + 1);
  }

  std::string state_name(std::uint32_t variable, std::uint32_t state) const {
    return variable < network_.size() ? (*network_.nodes[variable].states)[state] : std::to_string(state);
  }

  template <class Variables>
  std::string names(const Variables& variables) const {
    return listed(variables.size(), ", ",
                  [&](std::size_t i) { return name(static_cast<std::uint32_t>(variables[i])); });
  }

  /// "G", or "G=0" once it is fixed.
  std::string term(Vertex vertex) const {
    const auto& states = working_.states[index(vertex)];
    return name(index(vertex)) + (states.size() == 1 ? "=" + state_name(index(vertex), states.front()) : "");
  }

  std::string table_text(Vertex vertex) const {
    const auto& parents = network_[vertex].parents;
    return fmt::format("Pr({}{}{})", term(vertex), parents.empty() ? "" : " | ",
                       listed(parents.size(), ", ", [&](std::size_t i) { return term(parents[i]); }));
  }

  std::string clause_text(const Findings& clause) const {
    return "(" +
           listed(clause.size(), " ∨ ",
                  [&](std::size_t i) {
                    const std::uint32_t variable = index(clause[i].vertex);
                    const std::string state = state_name(variable, index(clause[i].state));
                    return state == "true"    ? name(variable)
                           : state == "false" ? "¬" + name(variable)
                                              : name(variable) + "=" + state;
                  }) +
           ")";
  }

  void say_propagation() {
    std::vector<bool> known(network_.size());
    for (const Vertex vertex : working_.barren) known[index(vertex)] = true;
    for (const Finding& finding : evidence_.findings) known[index(finding.vertex)] = true;
    Findings forced;
    for (const Vertex vertex : all_vertices(network_)) {
      const auto& states = working_.states[index(vertex)];
      if (!known[index(vertex)] && states.size() == 1) forced.push_back({vertex, State{states.front()}});
    }
    if (!forced.empty())
      section_.say("The zeros in the tables force " + findings_text(network_, forced) + ".");
  }

  std::string definition(const Working::Factor& factor) const {
    if (factor.of) return table_text(*factor.of);
    if (factor.product_of.empty()) {
      if (!factor.logical) return "what is left of a table or of soft evidence";
      if (factor.clauses.empty()) return "1";
      return "1 where " +
             listed(factor.clauses.size(), " ∧ ",
                    [&](std::size_t i) { return clause_text(factor.clauses[i]); }) +
             " holds, else 0";
    }
    std::vector<std::string> operands;
    for (const std::size_t operand : factor.product_of) {
      if (!labels_[operand].empty()) operands.push_back(labels_[operand]);
    }
    return (factor.summed_out.empty() ? "" : "the sum over " + names(factor.summed_out) + " of ") +
           joined(operands, " · ");
  }

  /// The last variable runs across, and the others down.
  std::vector<std::vector<std::string>> table_of(const Working::Factor& factor) const {
    const std::uint32_t across = factor.scope.back();
    const std::size_t keys = factor.scope.size() - 1;
    const std::size_t width = working_.states[across].size();
    std::vector<std::vector<std::string>> table(1 + factor.entries.size() / width,
                                                std::vector<std::string>(keys));
    for (std::size_t i = 0; i < keys; ++i) table[0][i] = name(factor.scope[i]);
    for (const std::uint32_t state : working_.states[across])
      table[0].push_back(name(across) + "=" + state_name(across, state));
    for (std::size_t row = 0; row + 1 < table.size(); ++row) {
      for (std::size_t i = keys, rest = row; i-- > 0; rest /= working_.states[factor.scope[i]].size()) {
        const auto& states = working_.states[factor.scope[i]];
        table[row + 1][i] = state_name(factor.scope[i], states[rest % states.size()]);
      }
      for (std::size_t column = 0; column < width; ++column)
        table[row + 1].push_back(shortened(factor.entries[row * width + column]));
    }
    return table;
  }

  void say_factor(const Working::Factor& factor) {
    const std::string meaning = definition(factor);
    if (factor.scope.empty() && meaning == "1") return labels_.push_back({});
    labels_.push_back(fmt::format("f{}", ++named_));
    if (factor.scope.empty())
      return section_.say(
          fmt::format("{} = {} = {}", labels_.back(), meaning, shortened(factor.entries.front())));
    labels_.back() += "(" + names(factor.scope) + ")";
    section_.say(labels_.back() + " = " + meaning);
    if (!factor.logical) section_.remarks.back().table = table_of(factor);
  }

  void say_product() {
    std::vector<std::string> meanings;
    std::vector<std::string> values;
    for (const Working::Constant& constant : working_.constants) {
      const std::string value = shortened(constant.value);
      values.push_back(constant.power == 1 ? value : fmt::format("({})^{}", value, constant.power));
      // A uniform root's entry is a constant while the root is still open.
      meanings.push_back(constant.of ? table_text(*constant.of) : values.back());
    }
    if (working_.scale != 1) {
      meanings.emplace_back("the sum of the soft weights");
      values.push_back(shortened(working_.scale));
    }
    if (!labels_.back().empty()) {
      meanings.push_back(labels_.back());
      values.push_back(shortened(working_.factors.back().entries.front()));
    }
    const auto product = [](const std::vector<std::string>& parts) {
      return listed(parts.size(), " · ", [&](std::size_t i) { return parts[i]; });
    };
    std::vector<std::string> sides{probability_text(network_, evidence_), product(meanings), product(values),
                                   shortened(*working_.probability)};
    std::erase(sides, "");
    sides.erase(std::unique(sides.begin(), sides.end()), sides.end());
    section_.say(joined(sides, " = "));
  }

  const Network& network_;
  const Evidence& evidence_;
  const Working& working_;
  Section section_;
  std::vector<std::string> labels_;  ///< By factor. Empty for the number 1.
  std::size_t named_ = 0;
};

Section factorisation(const Network& network) {
  Section section{"The factorisation"};
  if (network.size() > most_factors) {
    section.say(fmt::format("The joint probability is the product of {} table entries, one for each vertex.",
                            network.size()));
    return section;
  }
  const Dag graph(network);
  std::vector<std::string> factors;
  for (const Vertex vertex : parents_first(graph)) {
    const auto& parents = network[vertex].parents;
    factors.push_back(fmt::format("Pr({}{}{})", graph.name(vertex), parents.empty() ? "" : " | ",
                                  list_text(graph, parents)));
  }
  section.say(fmt::format("Pr({}) = {}", list_text(graph, graph.vertices()), joined(factors, " · ")));
  return section;
}

Section threshold_comparison(const Question& question, const Rational& value) {
  const auto& [threshold, or_equal] = *question.threshold;
  Section section{fmt::format("Compare with the threshold ({})", question.query.empty() ? "STI" : "TI")};
  const bool above = value > threshold || (or_equal && value == threshold);
  section.say(fmt::format("{} {} {}{}, so the answer is {}.", shortened(value),
                          value == threshold  ? "="
                          : value > threshold ? ">"
                                              : "<",
                          shortened(threshold),
                          value != threshold ? ""
                          : or_equal         ? ", and a tie counts"
                                             : ", and a tie is not above",
                          above ? "yes" : "no"));
  return section;
}

}  // namespace

ExplainedProbability explain_probability(const Network& network, const Evidence& evidence,
                                         const Budget& budget) {
  const Working working = eliminate::working(network, evidence, most_entries, budget);
  return {EliminationNarrator(network, evidence, working).narrate(), working.probability};
}

Explanation explain_inference(const Network& network, const Question& question, const Budget& budget) {
  Evidence both{question.query, question.evidence.likelihoods};
  both.findings.insert(both.findings.end(), question.evidence.findings.begin(),
                       question.evidence.findings.end());
  auto [section, value] = explain_probability(network, both, budget);
  Explanation explanation{factorisation(network), std::move(section)};
  if (!question.query.empty() && (!question.evidence.findings.empty() || !both.likelihoods.empty())) {
    const ExplainedProbability below = explain_probability(network, question.evidence, budget);
    const std::string given = probability_text(network, question.evidence);
    std::string line = fmt::format("Pr({} | {} = {} / {}", findings_text(network, question.query),
                                   given.substr(3), probability_text(network, both), given);
    if (value && below.value && *below.value != 0) {
      line += fmt::format(" = ({}) / ({})", shortened(*value), shortened(*below.value));
      *value /= *below.value;
      line += " = " + shortened(*value);
    } else {
      value.reset();
    }
    append(explanation, {below.section, {"Divide", {{line}}}});
  }
  if (question.threshold && value) explanation.push_back(threshold_comparison(question, *value));
  return explanation;
}

}  // namespace bayesat::teaching
