#include "bayesat/reductions/program/entry_pool.hpp"

#include "bayesat/program/outcome.hpp"

namespace bayesat::reductions {

Entry EntryPool::joined(Entry first, Entry second) {
  const auto [place, is_new] = list_numbers_.try_emplace({first, second}, std::ssize(lists_));
  if (is_new) lists_.emplace_back(first, second);
  return Entry::numbered(Entry::Kind::list, place->second);
}

std::vector<program::Value> EntryPool::values(Entries row) const {
  std::vector<program::Value> flat;
  for (std::vector<Entry> waiting(row.rbegin(), row.rend()); !waiting.empty();) {
    const Entry entry = waiting.back();
    waiting.pop_back();
    if (entry.kind == Entry::Kind::value) {
      if (flat.size() == program::max_result_size) {
        throw Stopped(StopReason::declined, "the result is too large");
      }
      flat.push_back(entry.value);
    } else if (entry != empty_list()) {
      waiting.insert(waiting.end(), {lists_[entry.value.word].second, lists_[entry.value.word].first});
    }
  }
  return flat;
}

std::exception_ptr EntryPool::error(Entry entry) const {
  return entry.kind == Entry::Kind::error ? errors_[entry.value.word] : nullptr;
}

}  // namespace bayesat::reductions
