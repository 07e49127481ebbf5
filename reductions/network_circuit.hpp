// A network as a circuit: a signal for each state of each vertex, computed from its parents' signals and from
// inputs that stand for its chance.
#pragma once

#include <functional>

#include "bayesat/formula/circuit_builder.hpp"
#include "bayesat/network/question.hpp"

namespace bayesat::reductions {

inline constexpr Signal truth = CircuitBuilder::truth;

class NetworkCircuit {
 public:
  /// For a vertex that has a table: for each entry, the signal that its row picks that state. Exactly one of
  /// a row's signals must hold.
  using Chance = std::function<Signals(Vertex, const Table&)>;

  explicit NetworkCircuit(std::uint32_t vertices) : states_(vertices) {}

  /// Gives a vertex its signals outright, whatever its rule and parents are.
  void bind(Vertex vertex, Signals states) { states_[index(vertex)] = std::move(states); }
  /// Encodes every vertex that the findings depend on, and returns the signal that they all hold. No rule is
  /// a noisy-MAX. A table that only ever picks one state needs no chance.
  Signal encode(CircuitBuilder& builder, const Network& network, const Findings& findings,
                const Chance& chance);

  /// None for a barren vertex.
  const Signals& states(Vertex vertex) const { return states_[index(vertex)]; }
  /// The states of the vertices that have signals, given the value of every signal.
  Findings outcome(const Assignment& values) const;

 private:
  Signals encode_gate(CircuitBuilder& builder, const Node& node, const Gate& gate) const;
  Signals encode_rows(CircuitBuilder& builder, const Network& network, const Node& node,
                      const Signals& picks) const;

  std::vector<Signals> states_;
};

}  // namespace bayesat::reductions
