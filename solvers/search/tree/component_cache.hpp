// The component cache. Different branches often leave the same component, so each one's value is stored under
// a key that spells it out. Keys are compared whole: a hash finds an entry and never stands for it.
//
// Entries are packed end to end in two generations. When the young one fills half the room, the old one is
// dropped whole; an old entry that is used is copied forward first. That approximates "least recently used"
// with no list to maintain and no fragmentation.
#pragma once

#include <cstdint>
#include <mutex>
#include <vector>

#include "bayesat/search/tree/incidence.hpp"

namespace bayesat::search {

/// A component's variables and its shortened clauses. The variables imply all its other clauses.
class ComponentKey {
 public:
  explicit ComponentKey(const Incidence& incidence);
  void assign(Component component);

  std::span<const std::uint64_t> words() const { return {words_.data(), size_}; }
  std::uint64_t hash() const { return hash_; }

 private:
  std::uint32_t variable_words_;
  std::vector<std::uint64_t> words_;
  std::size_t size_ = 0;
  std::uint64_t hash_ = 0;
};

class ComponentCache {
 public:
  /// If it is `shared`, any thread may call it.
  ComponentCache(std::size_t bytes, bool shared);
  ~ComponentCache();

  template <class Value>
  bool find(const ComponentKey& key, Value& value) {
    const auto lock = lock_for(key);
    const Hit hit = look_up(key);
    if (hit.packed == nullptr) return false;
    value.unpack(hit.packed);
    if (hit.is_old) insert(key, value);
    return true;
  }

  template <class Value>
  void store(const ComponentKey& key, const Value& value) {
    const auto lock = lock_for(key);
    insert(key, value);
  }

  std::uint64_t evictions() const;

 private:
  struct Shard;
  struct Hit {
    const std::uint64_t* packed;
    bool is_old;
  };

  template <class Value>
  void insert(const ComponentKey& key, const Value& value) {
    if (std::uint64_t* const words = add_entry(key, value.packed_size())) value.pack(words);
  }

  std::unique_lock<std::mutex> lock_for(const ComponentKey& key) {
    return shared_ ? std::unique_lock(mutex_of(key)) : std::unique_lock<std::mutex>();
  }
  Shard& shard_of(const ComponentKey& key);
  std::mutex& mutex_of(const ComponentKey& key);
  Hit look_up(const ComponentKey& key);
  /// The place for the value, or null if the entry is too large to keep.
  std::uint64_t* add_entry(const ComponentKey& key, std::size_t value_words);

  bool shared_;
  std::size_t generation_bytes_;
  std::vector<Shard> shards_;
};

}  // namespace bayesat::search
