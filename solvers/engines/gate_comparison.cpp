#include "bayesat/engines/gate_comparison.hpp"

#include <algorithm>

namespace bayesat::engines {
namespace {

bool is_fair_coin(const Node& node) {
  const auto* table = std::get_if<Table>(node.rule.get());
  return table != nullptr && node.parents.empty() && node.state_count() == 2 && table->weights.size() == 2 &&
         !table->weights.is_zero(0) && table->weights[0] == table->weights[1];
}

/// Whether the node is the AND, or the OR, of its parents' literals. True is the AND of none, and false the
/// OR.
bool is_gate(const Node& node, Gate::Kind kind) {
  if (node.state_count() != 2) return false;
  if (const auto* constant = std::get_if<Function>(node.rule.get())) {
    return node.parents.empty() &&
           constant->results == std::vector{kind == Gate::Kind::all ? true_state : false_state};
  }
  const auto* gate = std::get_if<Gate>(node.rule.get());
  return gate != nullptr && gate->kind == kind && gate->inputs.size() == node.parents.size() &&
         std::ranges::all_of(gate->inputs, [](State state) { return state <= true_state; });
}

/// Whether a gate takes this parent as it is, and not negated.
bool takes_plainly(const Node& gate, std::size_t parent) {
  return std::get<Gate>(*gate.rule).inputs[parent] == true_state;
}

class GateComparison {
 public:
  GateComparison(const Network& network, const Budget& budget)
      : network_(network), pacer_(budget), variables_(network.size()), leaves_(network.size()) {}

  std::optional<std::string> run(const Formula& formula, const Lists<Literal>& gates, Vertex output) {
    for (std::uint32_t vertex = 0; vertex < network_.size(); ++vertex) {
      if (std::ranges::any_of(network_.nodes[vertex].parents, [&](Vertex up) { return index(up) >= vertex; }))
        return "the vertex " + network_.nodes[vertex].name + " does not come after its parents";
    }
    std::uint32_t variable = 0;
    for (; variable + gates.size() < formula.variables; ++variable) {
      if (next_ == network_.size() || !is_fair_coin(network_.nodes[next_]))
        return "variable " + std::to_string(variable + 1) + " has no fair root";
      variables_[next_++] = Variable{variable};
    }
    for (const auto gate : gates) {
      if (!find(Gate::Kind::all, gate)) return "a nested part of the formula has no vertex";
      variables_[next_ - 1] = Variable{variable++};
    }
    std::vector<bool> is_clause(network_.size());
    for (std::size_t i = 0; i < formula.clauses.size(); ++i) {
      if (!find(Gate::Kind::any, formula.clauses[i]))
        return "clause " + std::to_string(i + 1) + " has no vertex";
      is_clause[next_ - 1] = true;
    }
    if (!is_conjunction(output, is_clause)) return "the output is not the AND of all the clauses";
    return std::nullopt;
  }

 private:
  /// Moves on to just past the next vertex that is the AND, or the OR, of these literals.
  bool find(Gate::Kind kind, Clause list) {
    std::vector<Literal> wanted(list.begin(), list.end());
    std::ranges::sort(wanted);
    wanted.erase(std::unique(wanted.begin(), wanted.end()), wanted.end());
    if (std::ranges::adjacent_find(wanted, {}, &Literal::variable) != wanted.end()) {
      // With a literal and its negation, an OR is always true and an AND always false.
      kind = kind == Gate::Kind::any ? Gate::Kind::all : Gate::Kind::any;
      wanted.clear();
    }
    while (next_ < network_.size()) {
      const Vertex vertex{next_++};
      std::size_t& leaves = leaves_[index(vertex)];
      for (const Vertex up : network_[vertex].parents)
        leaves = std::min<std::size_t>(leaves + (variables_[index(up)] ? 1 : leaves_[index(up)]), UINT32_MAX);
      if (leaves == wanted.size() && literals_under(vertex, kind) == wanted) return true;
    }
    return false;
  }

  /// If the vertex tops a tree of gates of this one kind, the literals at its leaves, sorted.
  std::optional<std::vector<Literal>> literals_under(Vertex top, Gate::Kind kind) {
    std::vector<Literal> literals;
    for (std::vector<Vertex> pending{top}; !pending.empty();) {
      const Node& node = network_[pending.back()];
      pending.pop_back();
      pacer_.spend(1 + node.parents.size());
      if (!is_gate(node, kind)) return std::nullopt;
      for (std::size_t i = 0; i < node.parents.size(); ++i) {
        if (const std::optional<Variable> variable = variables_[index(node.parents[i])]) {
          literals.emplace_back(*variable, takes_plainly(node, i));
        } else {
          if (!takes_plainly(node, i)) return std::nullopt;
          pending.push_back(node.parents[i]);
        }
      }
    }
    std::ranges::sort(literals);
    return literals;
  }

  /// Whether ANDs lead up from the output to every clause's vertex, and to nothing else.
  bool is_conjunction(Vertex output, const std::vector<bool>& is_clause) const {
    if (index(output) >= network_.size()) return false;
    std::vector<bool> is_required(network_.size());
    is_required[index(output)] = true;
    for (std::uint32_t vertex = network_.size(); vertex-- > 0;) {
      if (is_clause[vertex] && !is_required[vertex]) return false;
      if (is_clause[vertex] || !is_required[vertex]) continue;
      const Node& node = network_.nodes[vertex];
      if (!is_gate(node, Gate::Kind::all)) return false;
      for (std::size_t i = 0; i < node.parents.size(); ++i) {
        if (!takes_plainly(node, i)) return false;
        is_required[index(node.parents[i])] = true;
      }
    }
    return true;
  }

  const Network& network_;
  Pacer pacer_;
  std::uint32_t next_ = 0;                          ///< The first vertex that has not been looked at.
  std::vector<std::optional<Variable>> variables_;  ///< By vertex: the variable that it is shown to equal.
  /// By vertex: how many literals its tree has. That spares a walk from every link of a long chain.
  std::vector<std::size_t> leaves_;
};

}  // namespace

std::optional<std::string> first_difference(const Formula& formula, const Lists<Literal>& gates,
                                            const Network& network, Vertex output, const Budget& budget) {
  return GateComparison(network, budget).run(formula, gates, output);
}

}  // namespace bayesat::engines
