// The counts of the components met so far, under whole keys: a hash finds an entry and never stands for it.
//
// Entries are packed end to end in two generations. When the young one fills half the room, the old one is
// dropped whole; an old entry that is used is copied forward first. That approximates "least recently used"
// with no list to maintain and no fragmentation.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "bayesat/search/count/tally.hpp"
#include "bayesat/search/tree/incidence.hpp"

namespace bayesat::search {

/// A component's variables and its shortened clauses. The variables imply all its other clauses.
class Key {
 public:
  explicit Key(const Incidence& incidence);
  void assign(Component component);

  std::span<const std::uint64_t> words() const { return {words_.data(), size_}; }
  std::uint64_t hash() const { return hash_; }

 private:
  std::uint32_t variable_words_;
  std::vector<std::uint64_t> words_;
  std::size_t size_ = 0;
  std::uint64_t hash_ = 0;
};

class Cache {
 public:
  /// If it is `shared`, any thread may call it.
  Cache(std::size_t bytes, bool shared);
  ~Cache();

  bool find(const Key& key, Tally& count);
  void store(const Key& key, const Tally& count);
  std::uint64_t evictions() const;

 private:
  struct Shard;
  Shard& shard_of(const Key& key);

  bool shared_;
  std::size_t generation_bytes_;
  std::vector<Shard> shards_;
};

}  // namespace bayesat::search
