#include "bayesat/formula/circuit_builder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bayesat/base/error.hpp"

namespace bayesat {
namespace {

Signals negated(Signals signals) {
  for (Signal& signal : signals) signal = ~signal;
  return signals;
}

}  // namespace

Signal CircuitBuilder::input() {
  const Signal signal = gate({});
  is_input_.back() = true;
  return signal;
}

Signal CircuitBuilder::gate(std::span<const Signal> inputs) {
  if (gates_.size() > max_variables) {
    throw Stopped(StopReason::declined,
                  fmt::format("the formula would have more than {} variables and gates", max_variables));
  }
  gates_.add(inputs);
  is_input_.push_back(false);
  return positive(Variable{static_cast<std::uint32_t>(gates_.size() - 1)});
}

Signal CircuitBuilder::all(Signals inputs) {
  std::ranges::sort(inputs);
  inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
  std::erase(inputs, truth);
  if (inputs.empty()) return truth;
  if (inputs[0] == ~truth || std::ranges::adjacent_find(inputs, {}, &Signal::variable) != inputs.end()) {
    return ~truth;
  }
  if (inputs.size() == 1) return inputs[0];
  const auto [place, is_new] = known_.try_emplace(std::move(inputs));
  if (is_new) place->second = gate(place->first);
  return place->second;
}

Signal CircuitBuilder::any(Signals inputs) {
  return ~all(negated(std::move(inputs)));
}

Signals CircuitBuilder::import_clauses(const Circuit& circuit, Signals inputs) {
  const auto translated = [&](std::span<const Literal> literals) {
    Signals signals;
    for (const Literal literal : literals) {
      const Signal signal = inputs[index(literal.variable())];
      signals.push_back(literal.is_positive() ? signal : ~signal);
    }
    return signals;
  };
  for (const auto conjunction : circuit.vocabulary.gates) inputs.push_back(all(translated(conjunction)));
  Signals clauses;
  for (const Clause clause : circuit.formula.clauses) clauses.push_back(any(translated(clause)));
  return clauses;
}

Signals CircuitBuilder::conjuncts(Signal signal) const {
  visited_.resize(2 * gates_.size());
  Signals leaves;
  Signals seen;
  for (Signals open{signal}; !open.empty();) {
    const Signal next = open.back();
    open.pop_back();
    if (visited_[next.code()]) continue;
    visited_[next.code()] = true;
    seen.push_back(next);
    if (next.is_positive() && !is_input(next)) {
      const auto inputs = gates_[index(next.variable())];
      open.insert(open.end(), inputs.rbegin(), inputs.rend());
    } else {
      leaves.push_back(next);
    }
  }
  for (const Signal done : seen) visited_[done.code()] = false;
  return leaves;
}

Signals CircuitBuilder::disjuncts(Signal signal) const {
  return negated(conjuncts(~signal));
}

Assignment CircuitBuilder::evaluate(const Assignment& inputs) const {
  Assignment values(gates_.size());
  std::size_t next_input = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!is_input_[i]) {
      values[i] = std::ranges::all_of(gates_[i], [&](Signal in) { return holds(values, in); });
    } else if (next_input < inputs.size()) {
      values[i] = inputs[next_input++];
    }
  }
  return values;
}

Circuit CircuitBuilder::finish(Signal output) const {
  Lists<Signal> clauses;
  for (const Signal conjunct : conjuncts(output)) clauses.add(disjuncts(conjunct));
  std::vector<bool> needed(gates_.size());
  for (const Signal signal : clauses.items()) needed[index(signal.variable())] = true;
  for (std::size_t i = gates_.size(); i-- > 0;) {
    if (!needed[i]) continue;
    for (const Signal signal : gates_[i]) needed[index(signal.variable())] = true;
  }

  Circuit circuit;
  std::vector<Variable> renamed(gates_.size());
  std::vector<Literal> literals;
  const auto add = [&](Lists<Literal>& lists, std::span<const Signal> signals) {
    literals.clear();
    for (const Signal in : signals) literals.emplace_back(renamed[index(in.variable())], in.is_positive());
    lists.add(literals);
  };
  for (std::size_t i = 0; i < gates_.size(); ++i) {
    if (is_input_[i]) renamed[i] = circuit.formula.add_variable();
  }
  for (std::size_t i = 0; i < gates_.size(); ++i) {
    if (is_input_[i] || !needed[i]) continue;
    renamed[i] = circuit.formula.add_variable();
    add(circuit.vocabulary.gates, gates_[i]);
  }
  for (const auto clause : clauses) add(circuit.formula.clauses, clause);
  return circuit;
}

}  // namespace bayesat
