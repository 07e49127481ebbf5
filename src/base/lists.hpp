// Many short lists in two allocations: clauses, scopes, adjacency.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <vector>

namespace bayesat {

template <class Item>
class Lists {
 public:
  class Iterator {
   public:
    using value_type = std::span<const Item>;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    Iterator(const Lists* lists, std::size_t position) : lists_(lists), position_(position) {}
    value_type operator*() const { return (*lists_)[position_]; }
    Iterator& operator++() {
      ++position_;
      return *this;
    }
    Iterator operator++(int) { return {lists_, position_++}; }
    bool operator==(const Iterator&) const = default;

   private:
    const Lists* lists_ = nullptr;
    std::size_t position_ = 0;
  };

  /// `count` lists, filled by `emit(put)`, which calls put(list, item) in the same way each time it runs.
  template <class Emit>
  static Lists grouped(std::size_t count, Emit emit) {
    Lists lists;
    lists.starts_.assign(count + 2, 0);
    emit([&](std::size_t list, const Item&) { ++lists.starts_[list + 2]; });
    for (std::size_t i = 2; i < count + 2; ++i) lists.starts_[i] += lists.starts_[i - 1];
    lists.items_.resize(lists.starts_.back());
    emit([&](std::size_t list, const Item& item) { lists.items_[lists.starts_[list + 1]++] = item; });
    lists.starts_.pop_back();
    return lists;
  }

  /// `list` must not point into these lists.
  void add(std::span<const Item> list) {
    items_.insert(items_.end(), list.begin(), list.end());
    starts_.push_back(items_.size());
  }
  void add(std::initializer_list<Item> list) { add(std::span(list.begin(), list.size())); }

  std::size_t size() const { return starts_.size() - 1; }
  bool empty() const { return size() == 0; }
  std::span<const Item> operator[](std::size_t list) const {
    return {items_.data() + starts_[list], items_.data() + starts_[list + 1]};
  }
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, size()}; }
  /// Every list's items, one list after another.
  std::span<const Item> items() const { return items_; }

  bool operator==(const Lists&) const = default;

 private:
  std::vector<Item> items_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace bayesat
