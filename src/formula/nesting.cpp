#include "bayesat/formula/nesting.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace bayesat {
namespace {

/// A trie of clauses. Each new one follows the longest path that lies within it.
class ClauseTrie {
 public:
  static constexpr std::size_t none = ~std::size_t{0};

  ClauseTrie(const Lists<Literal>& clauses, std::uint32_t variables)
      : uses_(2 * std::size_t{variables}), roots_(uses_.size(), none), wanted_(uses_.size()) {
    for (const Literal literal : clauses.items()) ++uses_[literal.code()];
  }

  /// Returns the end of the clause's path.
  std::size_t insert(Clause clause) {
    for (const Literal literal : clause) wanted_[literal.code()] = true;
    std::size_t end = deepest_within(clause);
    for (std::size_t at = end; at != none; at = links_[at].parent) wanted_[links_[at].literal.code()] = false;
    rest_.clear();
    std::ranges::copy_if(clause, std::back_inserter(rest_),
                         [&](Literal each) { return wanted_[each.code()]; });
    std::ranges::stable_sort(rest_, std::greater(), [&](Literal each) { return uses_[each.code()]; });
    for (const Literal literal : rest_) {
      wanted_[literal.code()] = false;
      end = extend(end, literal);
    }
    return end;
  }

  void read(std::size_t end, std::vector<Literal>& path) const {
    path.clear();
    for (; end != none; end = links_[end].parent) path.push_back(links_[end].literal);
    std::ranges::reverse(path);
  }

 private:
  /// Bounds the search for a path, which keeps the time linear where many clauses overlap without nesting.
  static constexpr std::size_t links_per_literal = 8;

  struct Link {
    Literal literal;
    std::uint32_t depth;
    std::size_t parent;
    std::size_t last_child = none;
    std::size_t previous_sibling = none;
  };

  std::size_t deepest_within(Clause clause) {
    open_.clear();
    for (const Literal literal : clause) {
      if (roots_[literal.code()] != none) open_.push_back(roots_[literal.code()]);
    }
    std::size_t deepest = none;
    for (std::size_t steps = links_per_literal * clause.size(); steps > 0 && !open_.empty(); --steps) {
      const std::size_t at = open_.back();
      open_.pop_back();
      const Link& link = links_[at];
      if (link.previous_sibling != none) open_.push_back(link.previous_sibling);
      if (!wanted_[link.literal.code()]) continue;
      if (deepest == none || link.depth > links_[deepest].depth) deepest = at;
      if (link.last_child != none) open_.push_back(link.last_child);
    }
    return deepest;
  }

  std::size_t extend(std::size_t parent, Literal literal) {
    const std::size_t added = links_.size();
    if (parent == none) {
      roots_[literal.code()] = added;
      links_.push_back({literal, 1, none});
    } else {
      const std::size_t previous = std::exchange(links_[parent].last_child, added);
      links_.push_back({literal, links_[parent].depth + 1, parent, none, previous});
    }
    return added;
  }

  std::vector<std::size_t> uses_, roots_;  ///< By literal code.
  std::vector<bool> wanted_;
  std::vector<Link> links_;
  std::vector<std::size_t> open_;
  std::vector<Literal> rest_;
};

}  // namespace

Lists<Literal> with_common_beginnings(const Lists<Literal>& clauses, std::uint32_t variables) {
  if (clauses.empty()) return {};
  std::vector<std::size_t> shortest_first(clauses.size()), ends(clauses.size());
  std::iota(shortest_first.begin(), shortest_first.end(), 0);
  std::ranges::stable_sort(shortest_first, {}, [&](std::size_t i) { return clauses[i].size(); });
  ClauseTrie trie(clauses, variables);
  for (const std::size_t i : shortest_first) ends[i] = trie.insert(clauses[i]);
  Lists<Literal> ordered;
  std::vector<Literal> path;
  for (const std::size_t end : ends) {
    trie.read(end, path);
    ordered.add(path);
  }
  check_same_clauses(clauses, ordered, variables);
  return ordered;
}

void check_same_clauses(const Lists<Literal>& before, const Lists<Literal>& after, std::uint32_t variables) {
  const auto require = [](bool holds) {
    if (!holds) throw std::logic_error("reordering the literals of wide clauses changed the formula");
  };
  require(before.size() == after.size());
  std::vector<bool> missing(2 * std::size_t{variables});
  for (std::size_t i = 0; i < before.size(); ++i) {
    require(before[i].size() == after[i].size());
    for (const Literal literal : before[i]) missing[literal.code()] = true;
    for (const Literal literal : after[i]) {
      require(literal.code() < missing.size() && missing[literal.code()]);
      missing[literal.code()] = false;
    }
  }
}

}  // namespace bayesat
