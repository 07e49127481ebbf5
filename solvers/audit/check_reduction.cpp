#include "bayesat/audit/check_reduction.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>

#include "bayesat/formula/circuit_builder.hpp"
#include "bayesat/number/decimal.hpp"
#include "bayesat/questions/sat.hpp"
#include "bayesat/reductions/network_circuit.hpp"
#include "bayesat/reductions/noisy_max.hpp"

namespace bayesat::audit {
namespace {

struct ClauseSource {
  Signal signal;
  std::size_t position = 0;  ///< Of the part that it comes from.
};

/// By the sorted signals of which each clause is the disjunction.
using ClauseSet = std::map<Signals, ClauseSource>;

/// The conjunction of `parts`, with ANDs and ORs flattened, however their trees are shaped.
ClauseSet clauses_of(const CircuitBuilder& builder, const Signals& parts) {
  ClauseSet clauses;
  for (std::size_t position = 0; position < parts.size(); ++position) {
    for (const Signal conjunct : builder.conjuncts(parts[position])) {
      Signals clause = builder.disjuncts(conjunct);
      std::ranges::sort(clause);
      clauses.try_emplace(std::move(clause), ClauseSource{conjunct, position});
    }
  }
  return clauses;
}

/// Those of `first` that `second` lacks, but for tautologies.
ClauseSet lacking(const ClauseSet& first, const ClauseSet& second) {
  ClauseSet rest;
  for (const auto& [clause, source] : first) {
    const bool is_tautology = std::ranges::adjacent_find(clause, {}, &Signal::variable) != clause.end();
    if (!is_tautology && !second.contains(clause)) rest.emplace_hint(rest.end(), clause, source);
  }
  return rest;
}

struct SignalNames {
  std::function<std::string(Signal)> input;
  /// The vertex that computes a signal or its negation, if one does.
  std::function<std::optional<std::string>(Signal)> vertex;
};

using enum Mistake::Kind;

/// Explaining a missing clause compares it with every extra one, so only so many are tried.
constexpr std::size_t most_explained = 100;
constexpr std::size_t most_literals_shown = 12;

Signals difference(const Signals& first, const Signals& second) {
  Signals rest;
  std::ranges::set_difference(first, second, std::back_inserter(rest));
  return rest;
}

/// Finds the slips that would explain how two sets of clauses differ.
class Diagnosis {
 public:
  Diagnosis(CircuitBuilder& builder, const ClauseSet& formula, const ClauseSet& network,
            const SignalNames& names)
      : builder_(builder),
        formula_(formula),
        network_(network),
        names_(names),
        missing_(lacking(formula, network)),
        extra_(lacking(network, formula)) {}

  std::vector<Mistake> run() && {
    for (const auto& [clause, source] : network_) {
      if (!formula_.contains(clause)) explain_as_disjunction(clause, source.signal);
    }
    std::vector<const ClauseSet::value_type*> in_order;
    for (const auto& entry : missing_) in_order.push_back(&entry);
    std::ranges::stable_sort(in_order, {}, [](const auto* entry) { return entry->second.position; });
    in_order.resize(std::min(in_order.size(), most_explained));
    for (const auto* entry : in_order) {
      const Signals& clause = entry->first;
      const std::string label = fmt::format("clause {}, {}", entry->second.position + 1, text(clause));
      if (explain_as_units(clause, label) || explain_as_neighbour(clause, label)) continue;
      add(missing_clause, "the evidence does not require " + label);
    }
    for (const auto& [clause, source] : extra_) {
      if (mistakes_.size() >= max_mistakes) break;
      add(extra_clause, clause.empty() ? "the evidence can never hold"
                                       : fmt::format("{} requires {}, which is no clause of the formula",
                                                     vertex(clause, source.signal), text(clause)));
    }
    return std::move(mistakes_);
  }

 private:
  void add(Mistake::Kind kind, std::string sentence) { mistakes_.push_back({kind, std::move(sentence)}); }

  std::string text(Signal signal) const {
    const std::string_view sign = signal.is_positive() ? "" : "!";
    if (builder_.is_input(signal)) return fmt::format("{}{}", sign, names_.input(signal));
    return fmt::format("[{}]", names_.vertex(signal).value_or("..."));
  }

  std::string text(const Signals& clause) const {
    std::string inside;
    for (std::size_t i = 0; i < std::min(clause.size(), most_literals_shown); ++i) {
      inside += (i == 0 ? "" : " | ") + text(clause[i]);
    }
    return fmt::format("({}{})", inside, clause.size() > most_literals_shown ? " | ..." : "");
  }

  /// A unit clause's signal is its root's own.
  std::string vertex(const Signals& clause, Signal signal) const {
    const auto found = clause.size() > 1 ? names_.vertex(signal) : std::nullopt;
    return found ? fmt::format("'{}'", *found) : "the network";
  }

  /// An OR whose inputs are each made of the formula's clauses.
  void explain_as_disjunction(const Signals& clause, Signal signal) {
    Signals inputs;
    for (const Signal operand : builder_.operands(signal)) inputs.push_back(~operand);
    const ClauseSet meant = clauses_of(builder_, inputs);
    if (!lacking(meant, formula_).empty()) return;
    std::size_t explained = 0;
    for (const auto& entry : meant) explained += missing_.erase(entry.first);
    if (explained == 0) return;
    extra_.erase(clause);
    add(or_for_and, fmt::format("{} holds when any of its inputs does, and should need them all",
                                vertex(clause, signal)));
  }

  /// The network requires each of the clause's literals, or the opposite of each.
  bool explain_as_units(const Signals& clause, const std::string& label) {
    for (const bool negated : {false, true}) {
      Signals units = clause;
      for (Signal& unit : units) unit = negated ? ~unit : unit;
      const auto is_required = [&](Signal unit) { return network_.contains({unit}); };
      if (units.size() < 2 || !std::ranges::all_of(units, is_required)) continue;
      const Signal conjunction = builder_.all(units);
      if (!names_.vertex(conjunction)) continue;
      for (const Signal unit : units) extra_.erase({unit});
      add(negated ? negated_clause : and_for_or,
          fmt::format(fmt::runtime(negated ? "the evidence requires {1}, to be false at {0}"
                                           : "{0} needs all the literals of {1}, and should need only one"),
                      vertex(units, conjunction), label));
      return true;
    }
    return false;
  }

  /// An extra clause that differs from this one in its signs, or by one literal.
  bool explain_as_neighbour(const Signals& clause, const std::string& label) {
    for (const auto& [other, source] : extra_) {
      const Signals lost = difference(clause, other);
      const Signals gained = difference(other, clause);
      const std::string culprit = vertex(other, source.signal);
      if (std::ranges::equal(lost, gained, {}, &Signal::variable, &Signal::variable)) {
        add(flipped_literal,
            fmt::format("{} has {} in place of {} in {}", culprit, text(gained[0]), text(lost[0]), label));
      } else if (gained.empty() && lost.size() == 1 && !other.empty()) {
        add(missing_literal, fmt::format("{} leaves {} out of {}", culprit, text(lost[0]), label));
      } else if (lost.empty() && gained.size() == 1) {
        add(extra_literal, fmt::format("{} adds {} to {}", culprit, text(gained[0]), label));
      } else {
        continue;
      }
      extra_.erase(Signals(other));
      return true;
    }
    return false;
  }

  CircuitBuilder& builder_;
  const ClauseSet& formula_;
  const ClauseSet& network_;
  const SignalNames& names_;
  ClauseSet missing_;
  ClauseSet extra_;
  std::vector<Mistake> mistakes_;
};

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
    return Diagnosis(builder_, formula_clauses_, network_clauses_, {input, vertex}).run();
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
