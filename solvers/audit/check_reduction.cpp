#include "bayesat/audit/check_reduction.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "bayesat/audit/clause_mistakes.hpp"
#include "bayesat/number/decimal.hpp"
#include "bayesat/questions/sat.hpp"
#include "bayesat/reductions/network_circuit.hpp"
#include "bayesat/reductions/noisy_max.hpp"

namespace bayesat::audit {
namespace {

using enum Mistake::Kind;

/// Free inputs let each row pick any state that it gives a chance: the first whose input is true, or the
/// last.
Signals free_picks(CircuitBuilder& builder, const Table& table) {
  Signals choices(table.states);
  for (Signal& choice : choices) choice = builder.input();
  Signals picks(table.weights.size(), ~CircuitBuilder::truth);
  for (std::size_t start = 0; start < picks.size(); start += table.states) {
    std::uint32_t last = table.states - 1;
    while (table.weights.is_zero(start + last)) --last;
    Signal undecided = CircuitBuilder::truth;
    for (std::uint32_t state = 0; state < last; ++state) {
      if (table.weights.is_zero(start + state)) continue;
      picks[start + state] = builder.all({undecided, choices[state]});
      undecided = builder.all({undecided, ~choices[state]});
    }
    picks[start + last] = undecided;
  }
  return picks;
}

std::vector<Mistake> root_mistakes(const Circuit& circuit, const Network& network, const RootMap& roots) {
  std::vector<Mistake> mistakes;
  for (std::uint32_t i = 0; i < roots.size() && mistakes.size() < max_mistakes; ++i) {
    if (!roots[i]) continue;
    const Node& node = network[roots[i]->vertex];
    if (!node.parents.empty()) {
      mistakes.push_back(
          {dependent_root, fmt::format("'{}' stands for the variable {}, and so may have no parents",
                                       node.name, circuit.vocabulary.name(Variable{i}))});
    } else if (const Rational prior = network.probability(roots[i]->vertex, roots[i]->state, {});
               prior != Rational(1, 2)) {
      mistakes.push_back({biased_root, fmt::format("'{}' is true with probability {}, and should be with 1/2",
                                                   node.name, shortened(prior))});
    }
  }
  return mistakes;
}

class Miter {
 public:
  Miter(const Circuit& circuit, const Network& network, const Findings& evidence, const RootMap& roots,
        const Budget& budget)
      : circuit_(circuit), network_(network), budget_(budget), is_bound_(network.size()) {
    const std::optional<Network> expanded = reductions::expand_noisy_max(network);
    encoded_ = reductions::NetworkCircuit(expanded ? expanded->size() : network.size());
    for (const std::optional<Finding>& root : roots) {
      const Signal input = inputs_.emplace_back(builder_.input());
      if (!root) continue;
      encoded_.bind(root->vertex,
                    root->state == true_state ? Signals{~input, input} : Signals{input, ~input});
      is_bound_[index(root->vertex)] = true;
    }
    const Signals clauses = builder_.import_clauses(circuit, inputs_);
    formula_ = builder_.all(clauses);
    formula_clauses_ = clauses_of(builder_, clauses);
    budget.check();
    evidence_ = encoded_.encode(builder_, expanded ? *expanded : network, evidence,
                                [&](Vertex, const Table& table) { return free_picks(builder_, table); });
    budget.check();
    network_clauses_ = clauses_of(builder_, {evidence_});
  }

  /// The formula's inputs, and then those of chance.
  std::optional<Assignment> find_difference() {
    const auto found = violate(evidence_, lacking(formula_clauses_, network_clauses_));
    return found ? found : violate(formula_, lacking(network_clauses_, formula_clauses_));
  }

  std::vector<Mistake> explain(const Assignment& difference) {
    if (auto mistakes = random_vertices(difference); !mistakes.empty()) return mistakes;
    const ClauseSet opposite = clauses_of(builder_, {~evidence_});
    if (lacking(opposite, formula_clauses_).empty() && lacking(formula_clauses_, opposite).empty()) {
      return {{negated_output, "the evidence holds exactly when the formula is false"}};
    }
    std::map<Variable, Vertex> computed_by;
    for (const Vertex vertex : parents_first(network_)) {
      for (const Signal signal : encoded_.states(vertex)) computed_by.try_emplace(signal.variable(), vertex);
    }
    const auto vertex = [&](Signal signal) {
      const auto found = computed_by.find(signal.variable());
      return found == computed_by.end() ? std::nullopt : std::optional(network_[found->second].name);
    };
    const auto input = [&](Signal signal) {
      const auto place = std::ranges::lower_bound(inputs_, positive(signal.variable()));
      return place == inputs_.end() ? "chance" : circuit_.vocabulary.name(Variable(place - inputs_.begin()));
    };
    return clause_mistakes(builder_, formula_clauses_, network_clauses_, {input, vertex});
  }

 private:
  /// Inputs under which `side` holds and one of `clauses` does not.
  std::optional<Assignment> violate(Signal side, const ClauseSet& clauses) {
    if (clauses.empty()) return std::nullopt;
    Signals failures;
    for (const auto& entry : clauses) failures.push_back(~entry.second.signal);
    return questions::find_model(to_cnf(builder_.finish(builder_.all({side, builder_.any(failures)}))),
                                 budget_);
  }

  /// Those that chance decides in this outcome.
  std::vector<Mistake> random_vertices(const Assignment& inputs) const {
    const Findings outcome = encoded_.outcome(builder_.evaluate(inputs));
    std::vector<State> states(outcome.empty() ? 0 : index(outcome.back().vertex) + 1);
    for (const auto [vertex, state] : outcome) states[index(vertex)] = state;
    std::vector<Mistake> mistakes;
    for (const auto [vertex, state] : outcome) {
      if (index(vertex) >= network_.size() || is_bound_[index(vertex)]) continue;
      const Node& node = network_[vertex];
      std::vector<State> given;
      std::string row;
      for (const Vertex parent : node.parents) {
        given.push_back(states[index(parent)]);
        row += fmt::format("{} {}={}", row.empty() ? " given" : ",", network_[parent].name,
                           network_[parent].states->at(index(given.back())));
      }
      const Rational chance = network_.probability(vertex, state, given);
      if (chance == 1) continue;
      mistakes.push_back(
          {random_vertex, fmt::format("'{}' is {} with probability {}{}; only the variables' roots "
                                      "may be left to chance",
                                      node.name, node.states->at(index(state)), shortened(chance), row)});
    }
    return mistakes;
  }

  const Circuit& circuit_;
  const Network& network_;
  const Budget& budget_;
  std::vector<bool> is_bound_;
  CircuitBuilder builder_;
  reductions::NetworkCircuit encoded_{0};
  Signals inputs_;
  Signal formula_;
  Signal evidence_;
  ClauseSet formula_clauses_;
  ClauseSet network_clauses_;
};

}  // namespace

std::string_view name(Mistake::Kind kind) {
  constexpr std::array names{"biased root",     "dependent root", "random vertex",  "negated output",
                             "OR for AND",      "AND for OR",     "negated clause", "flipped literal",
                             "missing literal", "extra literal",  "missing clause", "extra clause"};
  return names.at(index(kind));
}

ReductionCheck check_reduction(const Circuit& circuit, const Network& network, const Findings& evidence,
                               const RootMap& roots, const Budget& budget) {
  ReductionCheck check{.mistakes = root_mistakes(circuit, network, roots)};
  Miter miter(circuit, network, evidence, roots, budget);
  if (const std::optional<Assignment> difference = miter.find_difference()) {
    check.counterexample.emplace(difference->begin(), difference->begin() + circuit.inputs());
    check.counterexample_is_model = circuit.satisfied_by(*check.counterexample);
    for (Mistake& mistake : miter.explain(*difference)) {
      if (check.mistakes.size() < max_mistakes) check.mistakes.push_back(std::move(mistake));
    }
  }
  return check;
}

}  // namespace bayesat::audit
