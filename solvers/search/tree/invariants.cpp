#include "bayesat/search/tree/invariants.hpp"

#include <algorithm>

namespace bayesat::search {

bool key_is_faithful(Component component, const Incidence& incidence, const Propagator& propagator) {
  // The search takes a word at a time and this a bit at a time, which would make long chains too slow to
  // test.
  constexpr std::size_t most_checked_blocks = 8;
  if (component.size() > most_checked_blocks) return true;
  const auto has = [&](std::uint32_t node, std::uint64_t Block::* set) {
    const auto block = std::ranges::find(component, node / 64, &Block::word);
    return block != component.end() && ((*block).*set & bit_of(node)) != 0;
  };
  const auto is_inside = [&](Literal literal) { return has(index(literal.variable()), &Block::bits); };
  bool faithful = true;
  // The key lists the shortened clauses. Those that it implies are the ones with every variable inside.
  const auto check_clause = [&](std::uint32_t node) {
    const Clause clause = incidence.clause(node);
    const bool is_whole = std::ranges::all_of(clause, is_inside);
    const auto is_accounted_for = [&](Literal each) { return is_inside(each) || propagator.is_false(each); };
    faithful &= has(node, &Block::bits)
                    ? has(node, &Block::touched) != is_whole && std::ranges::all_of(clause, is_accounted_for)
                    : !is_whole;
  };
  for (const Variable variable : incidence.list_variables(component)) {
    faithful &= propagator.is_open(positive(variable));
    for (const Mask& mask : incidence.links[index(variable)]) {
      if (mask.word >= incidence.variable_words) for_each_node(mask.word, mask.bits, check_clause);
    }
  }
  return faithful;
}

}  // namespace bayesat::search
