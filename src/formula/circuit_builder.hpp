// Builds a circuit from ANDs and negations, in any order. Its literals, called signals, are in the builder's
// own numbering until finish().
#pragma once

#include <map>

#include "bayesat/formula/circuit.hpp"

namespace bayesat {

using Signal = Literal;
using Signals = std::vector<Signal>;

class CircuitBuilder {
 public:
  /// The conjunction of nothing.
  static constexpr Signal truth = positive(Variable{0});

  CircuitBuilder() { gate({}); }

  /// Inputs become the circuit's variables in the order they were made.
  Signal input();
  /// A conjunction, kept just as it is given.
  Signal gate(std::span<const Signal> inputs);
  /// With constants and repeats folded. Equal calls give the same signal.
  Signal all(Signals inputs);
  Signal any(Signals inputs);
  /// A copy of `circuit`'s gates over `inputs`; returns the signal of each of its clauses.
  Signals import_clauses(const Circuit& circuit, Signals inputs);

  /// The signals whose conjunction `signal` is, through any depth of ANDs, from left to right.
  Signals conjuncts(Signal signal) const;
  Signals disjuncts(Signal signal) const;
  /// The direct inputs of the conjunction that `signal` is, or is the negation of.
  std::span<const Signal> operands(Signal signal) const { return gates_[index(signal.variable())]; }
  bool is_input(Signal signal) const { return is_input_[index(signal.variable())]; }

  /// The value of every signal, by its variable. Inputs beyond the assignment's end are false.
  Assignment evaluate(const Assignment& inputs) const;

  /// The circuit that says `output`: a clause for each conjunct, and gates only for what is nested deeper.
  Circuit finish(Signal output) const;

 private:
  Lists<Signal> gates_;  ///< By variable; empty for an input.
  std::vector<bool> is_input_;
  std::map<Signals, Signal> known_;
  mutable std::vector<bool> visited_;  ///< By code; all false between calls.
};

inline bool holds(const Assignment& values, Literal literal) {
  return values[index(literal.variable())] == literal.is_positive();
}

}  // namespace bayesat
