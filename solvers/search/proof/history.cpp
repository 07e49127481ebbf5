#include "bayesat/search/proof/history.hpp"

#include <algorithm>
#include <unordered_set>

namespace bayesat::search {
namespace {

std::string_view bytes_of(Clause clause) {
  return {reinterpret_cast<const char*>(clause.data()), clause.size_bytes()};
}

/// Sorts each clause, so that equal ones have equal bytes.
Lists<Literal> each_sorted(const Lists<Literal>& clauses) {
  Lists<Literal> sorted;
  std::vector<Literal> literals;
  for (const Clause clause : clauses) {
    literals.assign(clause.begin(), clause.end());
    std::ranges::sort(literals);
    sorted.add(literals);
  }
  return sorted;
}

std::vector<Clause> difference(const Lists<Literal>& clauses, const Lists<Literal>& others) {
  std::unordered_set<std::string_view> present(others.size());
  for (const Clause other : others) present.insert(bytes_of(other));
  std::vector<Clause> missing;
  for (const Clause clause : clauses) {
    if (!present.contains(bytes_of(clause))) missing.push_back(clause);
  }
  return missing;
}

}  // namespace

void History::record_exchange(const Lists<Literal>& old_clauses, const Lists<Literal>& new_clauses) {
  const Lists<Literal> sorted = each_sorted(new_clauses);
  if (sorted == old_clauses) return;
  Script script;
  const auto list = [&](std::string_view rule, const std::vector<Clause>& clauses) {
    if (!clauses.empty()) script.step(rule) << std::ssize(clauses);
    for (const Clause clause : clauses) script.step("") << clause;
  };
  list("add", difference(sorted, old_clauses));
  std::vector<Clause> dropped = difference(old_clauses, sorted);
  std::ranges::reverse(dropped);
  // The checker is quickest with binary clauses that start alike side by side.
  const auto others =
      std::ranges::stable_partition(dropped, [](Clause clause) { return clause.size() == 2; });
  std::sort(dropped.begin(), others.begin(), [](Clause a, Clause b) { return a[0] < b[0]; });
  list("drop", dropped);
  record(std::move(script));
}

void History::record_order(std::span<const Variable> order) {
  Script script;
  script.step("order");
  for (const Variable variable : order) script << variable;
  record(std::move(script << "0"));
}

void History::write(Script& script) const {
  for (const auto& steps : steps_) script.append(*steps);
}

}  // namespace bayesat::search
