#include "bayesat/audit/clause_mistakes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

namespace bayesat::audit {
namespace {

using enum Mistake::Kind;

/// Explaining a missing clause compares it with every extra one, so only so many are tried.
constexpr std::size_t most_explained = 100;
constexpr std::size_t most_literals_shown = 12;

Signals difference(const Signals& first, const Signals& second) {
  Signals rest;
  std::ranges::set_difference(first, second, std::back_inserter(rest));
  return rest;
}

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

}  // namespace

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

ClauseSet lacking(const ClauseSet& first, const ClauseSet& second) {
  ClauseSet rest;
  for (const auto& [clause, source] : first) {
    const bool is_tautology = std::ranges::adjacent_find(clause, {}, &Signal::variable) != clause.end();
    if (!is_tautology && !second.contains(clause)) rest.emplace_hint(rest.end(), clause, source);
  }
  return rest;
}

std::vector<Mistake> clause_mistakes(CircuitBuilder& builder, const ClauseSet& formula,
                                     const ClauseSet& network, const SignalNames& names) {
  return Diagnosis(builder, formula, network, names).run();
}

}  // namespace bayesat::audit
