#include "bayesat/search/circuit/extract.hpp"

#include <array>
#include <cassert>

namespace bayesat::search {
namespace {

/// By original variable, the literals of the frozen variables that are true exactly when it is, its own
/// first. The list is empty for a variable that is not frozen, or that was merged into another.
Lists<Literal> equal_literals(const VariableMap& map) {
  const std::span<const Fate> fates = map.fates();
  return Lists<Literal>::grouped(fates.size(), [&](auto put) {
    for (const bool is_merged : {false, true}) {
      for (std::uint32_t i = 0; i < fates.size(); ++i) {
        if (!map.was_frozen(Variable{i}) || (fates[i].kind == Fate::Kind::equal) != is_merged) continue;
        std::uint32_t leader = i;
        bool agrees = true;
        for (; fates[leader].kind == Fate::Kind::equal; leader = index(fates[leader].literal.variable()))
          agrees = agrees == fates[leader].literal.is_positive();
        put(leader, Literal(Variable{i}, agrees));
      }
    }
  });
}

class Extractor {
 public:
  Extractor(const VariableMap& map, const Record& record, const Budget& budget)
      : map_(map),
        record_(record),
        budget_(budget),
        pacer_(budget),
        equals_(equal_literals(map)),
        sums_(record.size(), Record::no_node),
        free_sums_(equals_.size(), Record::no_node) {}

  Dnnf extract(Record::NodeId root) && {
    Product whole;
    if (root != Record::no_node) {
      add_sums_below(root);
      gather(whole, record_.branch_of(root, 0));
    }
    for (std::uint32_t i = 0; i < map_.fates().size(); ++i) {
      const Fate& fate = map_.fates()[i];
      if (fate.kind == Fate::Kind::fixed) add_literal(whole, fate.literal);
      if (fate.kind == Fate::Kind::free) add_free(whole, Variable{i});
    }
    commit({&whole, 1});
    return std::move(circuit_);
  }

 private:
  struct Product {
    std::vector<Literal> literals;
    std::vector<Variable> free;
    std::vector<std::uint32_t> factors;
  };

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
    const std::size_t branches = record_.branches(node);
    assert(record_.has_model(node) && branches > 0);
    for (std::size_t side = 0; side < branches; ++side)
      gather(in_hand_.at(side), record_.branch_of(node, side));
    sums_[node] = commit(std::span(in_hand_).first(branches));
  }

  void gather(Product& product, const Record::StoredBranch& branch) {
    for (const std::uint32_t code : branch.literals)
      add_literal(product, map_.original(Literal::from_code(code)));
    for (const std::uint32_t number : branch.free) add_free(product, map_.original(Variable{number}));
    for (std::size_t i = 0; i < branch.factor_count(); ++i) product.factors.push_back(sums_[branch.node(i)]);
  }

  void add_literal(Product& product, Literal original) const {
    for (const Literal equal : equals_[index(original.variable())])
      product.literals.push_back(original.is_positive() ? equal : ~equal);
  }

  /// Equal variables are free only together, so they get a decision of their own.
  void add_free(Product& product, Variable original) {
    if (equals_[index(original)].size() == 1) product.free.push_back(original);
    if (equals_[index(original)].size() <= 1) return;
    std::uint32_t& sum = free_sums_[index(original)];
    if (sum == Record::no_node) {
      std::array<Product, 2> values;
      add_literal(values[0], positive(original));
      add_literal(values[1], negative(original));
      sum = commit(values);
    }
    product.factors.push_back(sum);
  }

  /// Returns the sum of the products, and empties them.
  std::uint32_t commit(std::span<Product> products) {
    for (Product& product : products) {
      pacer_.spend(20 + product.literals.size() + product.free.size() + product.factors.size());
      circuit_.literals.add(product.literals);
      circuit_.free.add(product.free);
      circuit_.factors.add(product.factors);
      product.literals.clear();
      product.free.clear();
      product.factors.clear();
    }
    // Merged variables can make the circuit far larger than the record. The cache may still hold the other
    // half.
    if (record_.bytes() / 2 + circuit_.bytes() > budget_.memory() / 2)
      throw Stopped(StopReason::memory_limit);
    circuit_.starts.push_back(circuit_.products());
    return static_cast<std::uint32_t>(circuit_.sums() - 1);
  }

  const VariableMap& map_;
  const Record& record_;
  const Budget& budget_;
  Pacer pacer_;
  Lists<Literal> equals_;
  std::vector<std::uint32_t> sums_;       ///< By node of the record, once it is in the circuit.
  std::vector<std::uint32_t> free_sums_;  ///< Likewise by original variable, for add_free().
  std::array<Product, 2> in_hand_;
  Dnnf circuit_;
};

}  // namespace

Dnnf extract_circuit(const Problem& problem, const Record& record, Record::NodeId root,
                     const Budget& budget) {
  if (!problem.map || (root != Record::no_node && !record.has_model(root))) return {.starts = {0, 0}};
  return Extractor(*problem.map, record, budget).extract(root);
}

}  // namespace bayesat::search
