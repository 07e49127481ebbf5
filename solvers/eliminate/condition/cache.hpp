// The values of finished components, shared by all threads. Keys are compared whole; the hash only says where
// to look. Each shard has two generations, and drops the older when the newer is full, so whatever was used
// lately survives.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <memory_resource>
#include <mutex>
#include <string_view>
#include <vector>

namespace bayesat::eliminate {

struct Key {
  std::string_view bytes;
  std::size_t hash;
};

template <class Algebra>
class ComponentCache {
 public:
  using Value = typename Algebra::Value;

  explicit ComponentCache(std::size_t bytes) : generation_bytes_(bytes / shard_count / 2) {}

  /// Calls use(value) if the key is known.
  template <class Use>
  bool find(Key key, Use use) {
    Shard& shard = shard_of(key);
    const std::scoped_lock lock(shard.mutex);
    if (const Value* value = shard.newer ? shard.newer->find(key) : nullptr) {
      use(*value);
      return true;
    }
    const Value* value = shard.older ? shard.older->find(key) : nullptr;
    if (value == nullptr) return false;
    use(*value);
    insert(shard, key, *value);
    return true;
  }

  void store(Key key, const Value& value) {
    Shard& shard = shard_of(key);
    const std::scoped_lock lock(shard.mutex);
    insert(shard, key, value);
  }

 private:
  static constexpr std::size_t shard_count = 16;

  class Generation {
   public:
    const Value* find(Key key) const {
      const Slot slot = slots_[place_of(key)];
      return slot.entry == 0 ? nullptr : &entries_[slot.entry - 1].value;
    }

    void insert(Key key, const Value& value) {
      if (2 * entries_.size() >= slots_.size()) grow();
      Slot& slot = slots_[place_of(key)];
      if (slot.entry != 0) return;
      char* const copy = static_cast<char*>(keys_.allocate(key.bytes.size(), 1));
      key.bytes.copy(copy, key.bytes.size());
      entries_.push_back({{copy, key.bytes.size()}, value});
      slot = {static_cast<std::uint32_t>(key.hash), static_cast<std::uint32_t>(entries_.size())};
      bytes_ += key.bytes.size() * 3 / 2 + sizeof(Entry) + 6 * sizeof(Slot) + Algebra::heap_bytes(value);
    }

    std::size_t bytes() const { return bytes_; }

   private:
    struct Entry {
      std::string_view key;
      Value value;
    };
    struct Slot {
      std::uint32_t hash = 0;
      std::uint32_t entry = 0;  ///< From 1.
    };

    std::size_t place_of(Key key) const {
      const auto hash = static_cast<std::uint32_t>(key.hash);
      for (std::size_t place = hash;; ++place) {
        const Slot slot = slots_[place &= slots_.size() - 1];
        if (slot.entry == 0 || (slot.hash == hash && entries_[slot.entry - 1].key == key.bytes)) return place;
      }
    }

    void grow() {
      std::vector<Slot> old(2 * slots_.size());
      old.swap(slots_);
      for (const Slot slot : old) {
        if (slot.entry == 0) continue;
        std::size_t place = slot.hash;
        while (slots_[place &= slots_.size() - 1].entry != 0) ++place;
        slots_[place] = slot;
      }
    }

    std::pmr::monotonic_buffer_resource keys_;
    std::deque<Entry> entries_;
    std::vector<Slot> slots_ = std::vector<Slot>(16);
    std::size_t bytes_ = 0;
  };

  struct alignas(64) Shard {
    std::mutex mutex;
    std::unique_ptr<Generation> newer, older;
  };

  Shard& shard_of(Key key) { return shards_[(key.hash >> 48) % shard_count]; }

  void insert(Shard& shard, Key key, const Value& value) {
    if (!shard.newer) shard.newer = std::make_unique<Generation>();
    shard.newer->insert(key, value);
    if (shard.newer->bytes() > generation_bytes_) shard.older = std::move(shard.newer);
  }

  std::array<Shard, shard_count> shards_;
  std::size_t generation_bytes_;
};

}  // namespace bayesat::eliminate
