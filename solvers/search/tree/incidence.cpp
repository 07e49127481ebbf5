#include "bayesat/search/tree/incidence.hpp"

#include <algorithm>
#include <cassert>

#include "bayesat/search/problem.hpp"

namespace bayesat::search {
namespace {

/// In this order the clauses of a subtree of the decomposition lie together, as do those cut by a separator.
Lists<Literal> long_clauses(const Formula& formula) {
  const auto by_last = Lists<Clause>::grouped(formula.variables, [&](auto put) {
    for (const Clause clause : formula.clauses) {
      if (clause.size() > 2) put(index(clause.back().variable()), clause);
    }
  });
  Lists<Literal> clauses;
  for (const Clause clause : by_last.items()) clauses.add(clause);
  return clauses;
}

void append_strides(const Lists<Mask>& sets, Lists<Stride>& strides) {
  constexpr std::size_t length = Stride().size();
  std::vector<Stride> padded;
  for (const std::span<const Mask> set : sets) {
    padded.assign((set.size() + length - 1) / length, {});
    for (std::size_t i = 0; i < set.size(); ++i) padded[i / length][i % length] = set[i];
    strides.add(padded);
  }
}

}  // namespace

Incidence::Incidence(const Formula& formula)
    : variables(formula.variables),
      variable_words((variables + 63) / 64),
      clauses(long_clauses(formula)),
      implications(search::implications(formula)) {
  assert(is_tidy(formula));
  const std::uint32_t first_clause = 64 * variable_words;
  words = variable_words + static_cast<std::uint32_t>((clauses.size() + 63) / 64);
  const Lists<std::uint32_t> positions = occurrences({variables, clauses});
  SetBuilder set(words);
  for (const auto of_literal : positions) {
    for (const std::uint32_t position : of_literal) set.insert(first_clause + position);
    set.append_to(clauses_with);
  }

  const auto insert_partners = [&](Literal literal) {
    for (const Literal implied : implications[literal.code()]) set.insert(index(implied.variable()));
  };
  for (std::uint32_t i = 0; i < first_clause; ++i) {
    for (std::uint32_t code = 2 * i; i < variables && code < 2 * i + 2; ++code) {
      insert_partners(Literal::from_code(code));
      for (const Mask& mask : clauses_with[code]) set.insert(mask);
    }
    set.append_to(links);
  }
  for (const Clause clause : clauses) {
    for (const Literal literal : clause) set.insert(index(literal.variable()));
    set.append_to(links);
  }

  for (std::uint32_t i = 0; i < variables; ++i) {
    for (const Literal literal : {positive(Variable{i}), negative(Variable{i})}) {
      insert_partners(literal);
      for (const std::uint32_t position : positions[literal.code()]) {
        for (const Mask& mask : links[first_clause + position]) set.insert(mask);
      }
    }
    set.append_to(neighbours);
  }
  append_strides(links, strides);
  append_strides(neighbours, strides);
}

std::vector<Variable> Incidence::list_variables(Component component) const {
  std::vector<Variable> list;
  for (const Block& block : variables_in(component)) {
    for_each_node(block.word, block.bits, [&](std::uint32_t node) { list.push_back(Variable{node}); });
  }
  return list;
}

std::vector<Block> Incidence::whole() const {
  std::vector<Block> blocks;
  for (const std::size_t nodes : {std::size_t{variables}, clauses.size()}) {
    for (std::size_t first = 0; first < nodes; first += 64) {
      const std::uint64_t bits = ~std::uint64_t{0} >> (64 - std::min<std::size_t>(64, nodes - first));
      blocks.push_back({bits, 0, static_cast<std::uint32_t>(blocks.size())});
    }
  }
  return blocks;
}

std::size_t Incidence::bytes() const {
  const std::size_t masks = links.items().size() + clauses_with.items().size() + neighbours.items().size();
  return sizeof(Mask) * masks + sizeof(Stride) * strides.items().size() +
         sizeof(Literal) * (clauses.items().size() + implications.items().size()) +
         48 * std::size_t{variables} + 16 * clauses.size();
}

}  // namespace bayesat::search
