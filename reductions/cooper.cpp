#include "bayesat/reductions/cooper.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <numeric>
#include <stdexcept>

#include "bayesat/formula/nesting.hpp"
#include "bayesat/formula/wide_clause.hpp"
#include "bayesat/reductions/gate_builder.hpp"

namespace bayesat::reductions {
namespace {

EliminationForest path_over(std::uint32_t variables) {
  EliminationForest forest{std::vector<std::uint32_t>(variables), std::vector<std::uint32_t>(variables)};
  std::iota(forest.sequence.begin(), forest.sequence.end(), 0);
  std::iota(forest.parent.begin(), forest.parent.end(), 1);
  return forest;
}

/// Each variable's place in a depth-first walk that lists children first. A chain of gates that takes its
/// inputs in this order crosses each edge of the forest at most twice, so it adds little width.
std::vector<std::uint32_t> depth_first_ranks(const EliminationForest& forest) {
  const auto count = static_cast<std::uint32_t>(forest.parent.size());
  const auto above = [&](std::uint32_t variable) { return std::min(forest.parent[variable], count); };
  std::vector<std::uint32_t> sizes(count + 1, 1);
  for (const std::uint32_t variable : forest.sequence) sizes[above(variable)] += sizes[variable];
  // Each subtree gets an interval, which its children's intervals fill from the end.
  std::vector<std::uint32_t> ranks(count);
  std::vector<std::uint32_t> free_end(count + 1, count);
  for (std::size_t i = count; i-- > 0;) {
    const std::uint32_t variable = forest.sequence[i];
    ranks[variable] = free_end[variable] = free_end[above(variable)] - 1;
    free_end[above(variable)] -= sizes[variable];
  }
  return ranks;
}

Network roots_of(std::uint32_t count, const Vocabulary& vocabulary, std::span<const Rational> weights) {
  const SharedRule fair = share(Table::from_rows(2, std::vector<Rational>{1, 1}));
  Network network{"cooper", {}};
  for (std::uint32_t i = 0; i < count; ++i) {
    SharedRule rule = fair;
    if (!weights.empty()) {
      const Rational& if_false = weights[negative(Variable{i}).code()];
      const Rational& if_true = weights[positive(Variable{i}).code()];
      if (if_false != if_true) rule = share(Table::from_rows(2, std::vector{if_false, if_true}));
    }
    network.add({vocabulary.name(Variable{i}), boolean_states(), {}, std::move(rule)});
  }
  return network;
}

Rational total_weight(std::uint32_t roots, std::span<const Rational> weights) {
  if (weights.empty()) return power_of_two(roots);
  std::vector<Integer> numerators;
  std::vector<Integer> denominators;
  for (std::uint32_t i = 0; i < roots; ++i) {
    const Rational sum = weights[positive(Variable{i}).code()] + weights[negative(Variable{i}).code()];
    numerators.push_back(sum.get_num());
    denominators.push_back(sum.get_den());
  }
  return ratio(product(std::move(numerators)), product(std::move(denominators)));
}

class Construction {
 public:
  /// `network` holds the roots.
  Construction(Network& network, const Formula& formula, const CooperOptions& options)
      : network_(network),
        formula_(formula),
        options_(options),
        builder_(network),
        clause_names_(network, "clause"),
        part_names_(network, "part"),
        output_name_(unused_output_name()),
        vertices_(network.size()) {
    for (std::uint32_t i = 0; i < network.size(); ++i) vertices_[i] = Vertex{i};
    if (options.shape != Shape::ordered) return;
    forest_ = options.forest.sequence.empty() ? path_over(formula.variables) : options.forest;
    if (!forest_.orders(formula.variables))
      throw std::logic_error("the order for Cooper's network is no elimination order of the variables");
    ranks_ = depth_first_ranks(forest_);
  }

  Vertex build(const Lists<Literal>& gates) {
    network_.nodes.reserve(formula_.variables + 2 * formula_.clauses.size() + 1);
    const Lists<Literal> parts = arranged(gates);
    for (const auto gate : parts) vertices_.push_back(join(Gate::Kind::all, gate, part_names_.next()));
    Findings clauses;
    clauses.reserve(formula_.clauses.size());
    const Lists<Literal> disjunctions = arranged(formula_.clauses);
    for (const Clause clause : disjunctions) {
      clauses.push_back({join(Gate::Kind::any, clause, clause_names_.next()), true_state});
    }
    if (options_.shape != Shape::ordered)
      return builder_.tree(Gate::Kind::all, clauses, layout(2), output_name_);
    return conjoin_along_forest(clauses);
  }

 private:
  std::string unused_output_name() const {
    std::string name = "formula";
    while (std::ranges::find(network_.nodes, name, &Node::name) != network_.nodes.end()) name += '_';
    return name;
  }

  GateBuilder::Layout layout(std::size_t fan_in) const { return {fan_in, options_.shape == Shape::balanced}; }

  /// Each list in the order in which its gates take it, without repeats. One that has a literal and its
  /// negation becomes just those two.
  Lists<Literal> arranged(const Lists<Literal>& lists) const {
    Lists<Literal> all, wide;
    std::vector<Literal> literals;
    for (const Clause list : lists) {
      literals.assign(list.begin(), list.end());
      std::ranges::sort(literals);
      literals.erase(std::unique(literals.begin(), literals.end()), literals.end());
      if (const auto pair = std::ranges::adjacent_find(literals, {}, &Literal::variable);
          pair != literals.end())
        literals = {pair[0], pair[1]};
      if (is_chained(literals)) std::ranges::sort(literals, {}, [&](Literal each) { return rank(each); });
      all.add(literals);
      if (is_shared(literals)) wide.add(literals);
    }
    if (wide.empty()) return all;
    // Lists that nest then run along one chain, and not side by side.
    wide = with_common_beginnings(wide, formula_.variables);
    Lists<Literal> merged;
    std::size_t next = 0;
    for (const Clause list : all) merged.add(is_shared(list) ? wide[next++] : list);
    return merged;
  }

  bool is_chained(Clause list) const {
    return options_.shape == Shape::ordered && list.size() > options_.widest_gate;
  }
  /// Wide clauses would be too wide side by side, so they share their ORs.
  bool is_shared(Clause list) const { return is_chained(list) && list.size() > widest_narrow_clause; }

  Vertex join(Gate::Kind kind, Clause literals, std::string name) {
    if (literals.size() == 2 && literals[0] == ~literals[1])
      return builder_.constant(kind == Gate::Kind::any, std::move(name));
    inputs_.clear();
    for (const Literal literal : literals) {
      inputs_.push_back(
          {vertices_[index(literal.variable())], literal.is_positive() ? true_state : false_state});
    }
    GateBuilder::Layout own = layout(options_.widest_gate);
    own.shared = is_shared(literals);
    return builder_.tree(kind, inputs_, own, std::move(name));
  }

  std::uint32_t rank(Literal literal) const { return ranks_[index(literal.variable())]; }

  /// The variable in whose bag a clause's vertex lies: the first of one gate's, the last of a chain's.
  std::uint32_t home(Clause clause) const {
    if (clause.empty()) return formula_.variables;
    const auto ends = std::ranges::minmax(clause, {}, [&](Literal literal) { return rank(literal); });
    return index((clause.size() <= options_.widest_gate ? ends.min : ends.max).variable());
  }

  /// Each variable joins its own clauses to what its children pass up, and passes one vertex on.
  Vertex conjoin_along_forest(const Findings& clauses) {
    const std::uint32_t top = formula_.variables;
    std::vector<std::optional<Finding>> gathered(top + 1);
    const auto gather = [&](std::uint32_t variable, Finding next) {
      std::optional<Finding>& so_far = gathered[variable];
      if (so_far) next = {builder_.tree(Gate::Kind::all, std::array{*so_far, next}, layout(2)), true_state};
      so_far = next;
    };
    const auto at_home = Lists<Finding>::grouped(top + 1, [&](auto put) {
      for (std::size_t i = 0; i < clauses.size(); ++i) put(home(formula_.clauses[i]), clauses[i]);
    });
    for (const std::uint32_t variable : forest_.sequence) {
      for (const Finding clause : at_home[variable]) gather(variable, clause);
      if (gathered[variable]) gather(std::min(forest_.parent[variable], top), *gathered[variable]);
    }
    for (const Finding clause : at_home[top]) gather(top, clause);
    if (clauses.size() < 2) return builder_.gate(Gate::Kind::all, clauses, output_name_);
    assert(gathered[top] && index(gathered[top]->vertex) + 1 == network_.size());
    network_.nodes.back().name = output_name_;
    return gathered[top]->vertex;
  }

  Network& network_;
  const Formula& formula_;
  const CooperOptions& options_;
  GateBuilder builder_;
  FreshNames clause_names_;
  FreshNames part_names_;
  std::string output_name_;
  std::vector<Vertex> vertices_;  ///< Of each variable.
  EliminationForest forest_;
  std::vector<std::uint32_t> ranks_;
  Findings inputs_;
};

}  // namespace

bool EliminationForest::orders(std::uint32_t variables) const {
  if (sequence.size() != variables || parent.size() != variables) return false;
  std::vector<bool> eliminated(variables);
  for (const std::uint32_t variable : sequence) {
    if (variable >= variables || eliminated[variable]) return false;
    eliminated[variable] = true;
    if (parent[variable] < variables && eliminated[parent[variable]]) return false;
  }
  return true;
}

CooperNetwork cooper_network(const Formula& formula, const CooperOptions& options) {
  const Vocabulary plain;
  const Vocabulary& vocabulary = options.vocabulary != nullptr ? *options.vocabulary : plain;
  CooperNetwork result;
  result.roots = formula.variables - static_cast<std::uint32_t>(vocabulary.gates.size());
  result.network = roots_of(result.roots, vocabulary, options.weights);
  result.output = Construction(result.network, formula, options).build(vocabulary.gates);
  result.scale = total_weight(result.roots, options.weights);
  return result;
}

}  // namespace bayesat::reductions
