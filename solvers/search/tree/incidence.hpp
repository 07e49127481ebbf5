// The formula as a graph on bits. Its nodes are the variables, then the clauses of three or more literals;
// binary clauses are edges between variables. A set of nodes lists only its non-zero words, so one
// instruction follows up to 64 edges, and a small set is small however large the formula is.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "bayesat/formula/formula.hpp"

namespace bayesat::search {

/// One word of a set of nodes.
struct Mask {
  std::uint64_t bits = 0;
  std::uint32_t word = 0;
};

/// One word of a component: its open variables, or else its clauses that are not yet satisfied.
struct Block {
  std::uint64_t bits = 0;
  /// Those of the variables that have lost a neighbour, or of the clauses that have lost a literal.
  std::uint64_t touched = 0;
  std::uint32_t word = 0;
};

/// Blocks in increasing order. They spell out a residual formula.
using Component = std::span<const Block>;

template <class Visit>
void for_each_node(std::uint32_t word, std::uint64_t bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(64 * word + static_cast<std::uint32_t>(std::countr_zero(bits)));
}

constexpr std::uint64_t bit_of(std::uint32_t node) {
  return std::uint64_t{1} << (node % 64);
}

/// Gathers one set after another.
class SetBuilder {
 public:
  explicit SetBuilder(std::uint32_t words) : bits_(words) {}

  void insert(const Mask& mask) {
    if (bits_[mask.word] == 0) masks_.push_back(mask);
    bits_[mask.word] |= mask.bits;
  }
  void insert(std::uint32_t node) { insert({bit_of(node), node / 64}); }

  void append_to(Lists<Mask>& sets) {
    for (Mask& mask : masks_) mask.bits = std::exchange(bits_[mask.word], 0);
    sets.add(masks_);
    masks_.clear();
  }

 private:
  std::vector<std::uint64_t> bits_;
  std::vector<Mask> masks_;
};

/// Masks in fours, padded with empty ones. Most nodes need one, so a loop over them is predictable.
using Stride = std::array<Mask, 4>;

struct Incidence {
  /// The formula must be tidy.
  explicit Incidence(const Formula& formula);

  /// The blocks that hold variables, and those that hold clauses.
  Component variables_in(Component component) const {
    std::size_t blocks = 0;
    while (blocks < component.size() && component[blocks].word < variable_words) ++blocks;
    return component.first(blocks);
  }
  Component clauses_in(Component component) const {
    return component.subspan(variables_in(component).size());
  }
  Clause clause(std::uint32_t node) const { return clauses[node - 64 * variable_words]; }
  std::vector<Variable> list_variables(Component component) const;
  std::vector<Block> whole() const;
  std::size_t bytes() const;

  std::uint32_t variables = 0;
  std::uint32_t variable_words = 0;
  std::uint32_t words = 0;
  Lists<Literal> clauses;       ///< The long ones, by their last variables.
  Lists<Literal> implications;  ///< By literal.
  Lists<Mask> links;            ///< By node.
  Lists<Mask> clauses_with;     ///< By literal.
  /// The links of each node, and then the neighbours of each variable.
  Lists<Stride> strides;
  Lists<Mask> neighbours;  ///< By variable: those that share a clause with it.
};

}  // namespace bayesat::search
