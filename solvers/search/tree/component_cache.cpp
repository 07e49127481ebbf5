#include "bayesat/search/tree/component_cache.hpp"

#include <algorithm>
#include <cassert>
#include <memory>
#include <utility>

namespace bayesat::search {

/// Each shard has its own lock, so that threads seldom wait.
constexpr std::size_t most_shards = 64;
constexpr std::size_t least_shard_bytes = std::size_t{4} << 20;
constexpr std::size_t largest_chunk_words = std::size_t{1} << 17;

/// An open-addressed table of entries, each a key followed by a packed value.
class Generation {
 public:
  /// The packed value, or null.
  const std::uint64_t* find(const ComponentKey& key) const {
    if (slots_.empty()) return nullptr;
    const std::span<const std::uint64_t> words = key.words();
    const auto tag = static_cast<std::uint32_t>(key.hash());
    for (std::size_t i = tag;; ++i) {
      const Slot& slot = slots_[i & (slots_.size() - 1)];
      if (slot.entry == nullptr) return nullptr;
      if (slot.tag == tag && std::ranges::equal(words, std::span(slot.entry, slot.key_words))) {
        return slot.entry + slot.key_words;
      }
    }
  }

  /// The place for the value, or null if the generation would come to hold more than `room` bytes.
  std::uint64_t* insert(const ComponentKey& key, std::size_t value_words, std::size_t room) {
    const std::size_t words = key.words().size() + value_words;
    if (3 * (entries_ + 1) > 2 * slots_.size() && !grow_table(room)) return nullptr;
    if (words > free_.size() && !add_chunk(words, room)) return nullptr;
    std::uint64_t* const value = std::ranges::copy(key.words(), free_.data()).out;
    place({free_.data(), static_cast<std::uint32_t>(key.hash()),
           static_cast<std::uint32_t>(key.words().size())});
    free_ = free_.subspan(words);
    ++entries_;
    return value;
  }

  std::size_t entries() const { return entries_; }

 private:
  struct Slot {
    const std::uint64_t* entry = nullptr;
    std::uint32_t tag = 0;
    std::uint32_t key_words = 0;
  };

  std::size_t bytes() const { return sizeof(Slot) * slots_.size() + sizeof(std::uint64_t) * chunk_words_; }

  void place(const Slot& slot) {
    std::size_t i = slot.tag;
    while (slots_[i & (slots_.size() - 1)].entry != nullptr) ++i;
    slots_[i & (slots_.size() - 1)] = slot;
  }

  bool grow_table(std::size_t room) {
    const std::size_t size = std::max<std::size_t>(8, 2 * slots_.size());
    if (bytes() + sizeof(Slot) * size > room) return false;
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(size))) {
      if (slot.entry != nullptr) place(slot);
    }
    return true;
  }

  bool add_chunk(std::size_t least_words, std::size_t room) {
    const std::size_t words = std::max(least_words, std::min(32 + chunk_words_ / 2, largest_chunk_words));
    if (bytes() + sizeof(std::uint64_t) * words > room) return false;
    chunks_.push_back(std::make_unique_for_overwrite<std::uint64_t[]>(words));
    free_ = {chunks_.back().get(), words};
    chunk_words_ += words;
    return true;
  }

  std::vector<Slot> slots_;
  std::size_t entries_ = 0;
  std::vector<std::unique_ptr<std::uint64_t[]>> chunks_;
  std::size_t chunk_words_ = 0;
  std::span<std::uint64_t> free_;
};

ComponentKey::ComponentKey(const Incidence& incidence)
    : variable_words_(incidence.variable_words), words_(incidence.words + incidence.words / 32 + 1) {}

// The non-zero words come in groups. Each is led by the position of its first word, and a map of which of the
// 32 positions from there on are present.
void ComponentKey::assign(Component component) {
  std::uint64_t* end = words_.data();
  std::uint64_t* leader = nullptr;
  std::uint32_t first = 0;
  for (const Block& block : component) {
    const std::uint64_t bits = block.word < variable_words_ ? block.bits : block.touched;
    if (bits == 0) continue;
    assert(block.word >= first);
    if (leader == nullptr || block.word - first >= 32) {
      first = block.word;
      leader = end++;
      *leader = std::uint64_t{first} << 32;
    }
    *leader |= std::uint64_t{1} << (block.word - first);
    *end++ = bits;
  }
  size_ = end - words_.data();
  assert(size_ <= words_.size());
  hash_ = 0x243f6a8885a308d3;
  for (const std::uint64_t word : words()) {
    const __uint128_t product = __uint128_t{hash_ ^ word} * 0x9e3779b97f4a7c15;
    hash_ = static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
  }
}

struct alignas(64) ComponentCache::Shard {
  std::mutex mutex;
  Generation young;
  Generation old;
  std::uint64_t evictions = 0;
};

ComponentCache::ComponentCache(std::size_t bytes, bool shared)
    : shared_(shared),
      shards_(shared ? std::bit_floor(std::clamp<std::size_t>(bytes / least_shard_bytes, 1, most_shards))
                     : 1) {
  generation_bytes_ = bytes / shards_.size() / 2;
}

ComponentCache::~ComponentCache() = default;

ComponentCache::Shard& ComponentCache::shard_of(const ComponentKey& key) {
  return shards_[(key.hash() >> 32) & (shards_.size() - 1)];
}

std::mutex& ComponentCache::mutex_of(const ComponentKey& key) {
  return shard_of(key).mutex;
}

ComponentCache::Hit ComponentCache::look_up(const ComponentKey& key) {
  const Shard& shard = shard_of(key);
  const std::uint64_t* const young = shard.young.find(key);
  return young != nullptr ? Hit{young, false} : Hit{shard.old.find(key), true};
}

std::uint64_t* ComponentCache::add_entry(const ComponentKey& key, std::size_t value_words) {
  Shard& shard = shard_of(key);
  if (std::uint64_t* const value = shard.young.insert(key, value_words, generation_bytes_)) return value;
  shard.evictions += shard.old.entries();
  shard.old = std::exchange(shard.young, {});
  return shard.young.insert(key, value_words, generation_bytes_);
}

std::uint64_t ComponentCache::evictions() const {
  std::uint64_t total = 0;
  for (const Shard& shard : shards_) total += shard.evictions;
  return total;
}

}  // namespace bayesat::search
