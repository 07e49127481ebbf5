#include "bayesat/search/count/tabulator.hpp"

#include <algorithm>

namespace bayesat::search {
namespace {

/// The table then takes 16 kB, and stays in the first-level cache.
constexpr std::uint32_t most_tabulated = 17;

}  // namespace

Tabulator::Tabulator(const Instance& instance)
    : instance_(instance),
      table_(instance.options.instructions),
      literals_(2 * std::size_t{instance.incidence.variables}) {}

std::optional<std::uint64_t> Tabulator::count(Component component) {
  if (!collect_variables(component)) return std::nullopt;
  const auto size = static_cast<std::uint32_t>(variables_.size());
  for (std::uint32_t i = 0; i < size; ++i) {
    literals_[positive(variables_[i]).code()].positive = 1U << i;
    literals_[negative(variables_[i]).code()].negative = 1U << i;
  }
  collect_clauses(component);
  for (const Variable variable : variables_) {
    literals_[positive(variable).code()] = literals_[negative(variable).code()] = {};
  }
  steps_ += 40 + 10 * clauses_.size() + (std::size_t{1} << size) / 128;
  return table_.count(clauses_, size, shown_);
}

/// The last variables in the decomposition's order have the most clauses, so they come first.
bool Tabulator::collect_variables(Component component) {
  const Component blocks = instance_.incidence.variables_in(component);
  std::uint32_t size = 0;
  for (const Block& block : blocks) {
    size += std::popcount(block.bits);
    if (size > most_tabulated || (block.bits & instance_.weighted[block.word]) != 0) return false;
  }
  variables_.clear();
  const auto add = [&](std::uint32_t node) { variables_.push_back(Variable{node}); };
  for (const Block& block : blocks) for_each_node(block.word, block.bits & ~instance_.shown[block.word], add);
  shown_ = size - static_cast<std::uint32_t>(variables_.size());
  for (const Block& block : blocks) for_each_node(block.word, block.bits & instance_.shown[block.word], add);
  std::ranges::reverse(variables_);
  return true;
}

void Tabulator::collect_clauses(Component component) {
  clauses_.clear();
  for (const Variable variable : variables_) {
    for (const Literal literal : {positive(variable), negative(variable)}) {
      const SmallClause first = small(literal);
      const Clause others = instance_.incidence.implications[(~literal).code()];
      steps_ += others.size() / 2;
      for (const Literal other : others) {
        const SmallClause second = small(other);
        if ((second.positive | second.negative) <= (first.positive | first.negative)) continue;
        clauses_.push_back({first.positive | second.positive, first.negative | second.negative});
      }
    }
  }
  for (const Block& block : instance_.incidence.clauses_in(component)) {
    for_each_node(block.word, block.bits, [&](std::uint32_t node) {
      SmallClause clause;
      for (const Literal literal : instance_.incidence.clause(node)) {
        clause.positive |= small(literal).positive;
        clause.negative |= small(literal).negative;
      }
      clauses_.push_back(clause);
    });
  }
}

}  // namespace bayesat::search
