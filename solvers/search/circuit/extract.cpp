#include "bayesat/search/circuit/extract.hpp"

#include <cassert>

namespace bayesat::search {
namespace {

class Extractor {
 public:
  Extractor(const VariableMap& map, const Record& record, const Budget& budget)
      : map_(map), record_(record), pacer_(budget), sums_(record.size(), Record::no_node) {}

  Dnnf extract(Record::NodeId root) && {
    if (root != Record::no_node) {
      add_sums_below(root);
      gather(record_.branch_of(root, 0));
    }
    for (std::uint32_t i = 0; i < map_.fates().size(); ++i) {
      if (!map_.was_frozen(Variable{i})) continue;
      const Fate& fate = map_.fates()[i];
      if (fate.kind == Fate::Kind::fixed) literals_.push_back(fate.literal);
      if (fate.kind == Fate::Kind::free) free_.push_back(Variable{i});
    }
    add_product();
    circuit_.starts.push_back(circuit_.products());
    return std::move(circuit_);
  }

 private:
  /// Depth first, so that each sum comes after its factors. What the search abandoned is never reached.
  void add_sums_below(Record::NodeId root) {
    std::vector<Record::NodeId> stack;
    for (push_missing_factors(root, stack); !stack.empty();) {
      const Record::NodeId node = stack.back();
      if (sums_[node] == Record::no_node) {
        if (push_missing_factors(node, stack)) continue;
        add_sum(node);
      }
      stack.pop_back();
    }
  }

  bool push_missing_factors(Record::NodeId node, std::vector<Record::NodeId>& stack) const {
    const std::size_t before = stack.size();
    for (std::size_t side = 0; side < record_.branches(node); ++side) {
      const Record::StoredBranch branch = record_.branch_of(node, side);
      for (std::size_t i = 0; i < branch.factor_count(); ++i) {
        if (sums_[branch.node(i)] == Record::no_node) stack.push_back(branch.node(i));
      }
    }
    return stack.size() > before;
  }

  void add_sum(Record::NodeId node) {
    assert(record_.has_model(node) && record_.branches(node) > 0);
    for (std::size_t side = 0; side < record_.branches(node); ++side) {
      gather(record_.branch_of(node, side));
      add_product();
    }
    sums_[node] = static_cast<std::uint32_t>(circuit_.sums());
    circuit_.starts.push_back(circuit_.products());
  }

  void gather(const Record::StoredBranch& branch) {
    pacer_.spend(20 + branch.literals.size() + branch.free.size() + branch.factors.size());
    for (const std::uint32_t code : branch.literals) {
      const Literal literal = map_.original(Literal::from_code(code));
      if (map_.was_frozen(literal.variable())) literals_.push_back(literal);
    }
    for (const std::uint32_t number : branch.free) {
      const Variable variable = map_.original(Variable{number});
      if (map_.was_frozen(variable)) free_.push_back(variable);
    }
    for (std::size_t i = 0; i < branch.factor_count(); ++i) factors_.push_back(sums_[branch.node(i)]);
  }

  void add_product() {
    circuit_.literals.add(literals_);
    circuit_.free.add(free_);
    circuit_.factors.add(factors_);
    literals_.clear();
    free_.clear();
    factors_.clear();
  }

  const VariableMap& map_;
  const Record& record_;
  Pacer pacer_;
  std::vector<std::uint32_t> sums_;  ///< By node of the record, once it is in the circuit.
  Dnnf circuit_;

  // The product in hand.
  std::vector<Literal> literals_;
  std::vector<Variable> free_;
  std::vector<std::uint32_t> factors_;
};

}  // namespace

Dnnf extract_circuit(const Problem& problem, const Record& record, Record::NodeId root,
                     const Budget& budget) {
  if (!problem.map || (root != Record::no_node && !record.has_model(root))) return {.starts = {0, 0}};
  return Extractor(*problem.map, record, budget).extract(root);
}

}  // namespace bayesat::search
