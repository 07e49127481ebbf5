// A search as a graph, with a node for each component, and the way to write it as a certificate.
#pragma once

#include <deque>
#include <optional>

#include "bayesat/search/proof/lemmas.hpp"
#include "bayesat/search/tree/gates.hpp"

namespace bayesat::search {

class Record {
 public:
  using NodeId = std::uint32_t;
  static constexpr NodeId no_node = ~NodeId{0};

  struct Factor {
    Variable variable;  ///< One of the component's.
    NodeId node;
  };

  struct Branch {
    std::optional<Literal> decision;  ///< The whole formula has none.
    std::vector<Lemma> cited;
    std::vector<Variable> pruned;
    std::vector<Variable> free;
    std::vector<Factor> factors;
    bool skips_rest = false;        ///< Further components were not counted, since a factor has no model.
    std::vector<Literal> literals;  ///< Only for a circuit: a checker propagates for itself.
  };

  /// A branch as it lies in the record.
  struct StoredBranch {
    using Words = std::span<const std::uint32_t>;
    explicit StoredBranch(const std::uint32_t* next);

    std::size_t factor_count() const { return factors.size() / 2; }
    Variable variable(std::size_t factor) const { return Variable{factors[2 * factor]}; }
    NodeId node(std::size_t factor) const { return factors[2 * factor + 1]; }

    std::uint32_t decision;
    bool skips_rest;
    Words cited, pruned, free, factors, literals;
  };

  /// Makes the node, if this is its first branch.
  void add_branch(NodeId& sum, const Branch& branch, bool has_model);
  /// Makes the node if need be, and gives it no branch: a circuit leaves out those without a model.
  void add_empty(NodeId& sum);
  NodeId add_table(bool has_model);
  /// A component that these words count. It must have a model, or pass for one that has.
  NodeId add_leaf(Script words);

  bool has_model(NodeId node) const { return nodes_[node].has_model; }
  std::size_t branches(NodeId node) const { return nodes_[node].branches; }
  StoredBranch branch_of(NodeId node, std::size_t side) const {
    return StoredBranch(&words_[nodes_[node].starts[side]]);
  }
  std::size_t size() const { return nodes_.size(); }
  std::size_t bytes() const;

  /// The steps after the rewriting, for a node whose one branch is the whole formula's.
  void write(Script& script, NodeId root, const Gates* gates, const Budget& budget);

  LemmaLog lemmas;

 private:
  class Writer;
  enum class Kind : std::uint8_t { sum, table, leaf };
  struct Node {
    Kind kind;
    bool has_model;
    std::uint8_t branches = 0;
    /// Where a sum's branches start in `words_`, or a leaf's place in `leaves_`.
    std::array<std::size_t, 2> starts{};
  };

  NodeId add_node(const Node& node);

  std::deque<Node> nodes_;
  /// Each branch is its decision, and then its five lists, each after its length.
  std::vector<std::uint32_t> words_;
  std::vector<std::string> leaves_;
  std::size_t leaf_bytes_ = 0;
};

}  // namespace bayesat::search
