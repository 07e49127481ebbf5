#include "bayesat/search/splitter.hpp"

#include <algorithm>
#include <utility>

namespace bayesat::search {

Splitter::Splitter(const Incidence& incidence, bool separates)
    : incidence_(incidence),
      separates_(separates),
      open_(incidence.words),
      shortened_(incidence.words),
      border_(incidence.words),
      walked_(incidence.words),
      queue_(incidence.links.size() + 1) {}

void Splitter::split_whole(Component whole, std::span<const Literal> assigned) {
  for (const Block& block : incidence_.variables_in(whole)) border_[block.word] = block.bits;
  split(whole, assigned);
}

void Splitter::split(Component component, std::span<const Literal> assigned) {
  fixed_.clear();
  freed_.clear();
  blocks_.clear();
  piece_starts_.assign(1, 0);
  steps_ += 20 + 2 * component.size() + assigned.size();
  for (const Block& block : component) {
    open_[block.word] = block.bits;
    shortened_[block.word] = block.shortened;
  }
  for (const Literal literal : assigned) assign(literal);

  const Component variables = incidence_.variables_in(component);
  release_free_variables(variables);
  // Low variables are deep in the decomposition, so the small pieces tend to come first, and the large one
  // to be spared its walk.
  for (const Block& block : variables) {
    while (separates_ && border_[block.word] != 0) {
      if (walk_from(64 * block.word + std::countr_zero(border_[block.word]))) take_walked();
    }
    border_[block.word] = 0;
  }
  take_rest(component);
}

inline void Splitter::assign(Literal literal) {
  const std::uint32_t variable = index(literal.variable());
  if ((open_[variable / 64] & bit_of(variable)) == 0) return;
  open_[variable / 64] ^= bit_of(variable);
  fixed_.push_back(literal);
  for (const Mask& mask : incidence_.clauses_with[literal.code()]) open_[mask.word] &= ~mask.bits;
  for (const Mask& mask : incidence_.clauses_with[(~literal).code()]) shortened_[mask.word] |= mask.bits;
  for (const Mask& mask : incidence_.neighbours[variable]) border_[mask.word] |= mask.bits & open_[mask.word];
  steps_ += 6 + incidence_.links[variable].size();
}

void Splitter::release_free_variables(Component variables) {
  const auto is_open = [&](const Mask& mask) { return (mask.bits & open_[mask.word]) != 0; };
  border_words_ = 0;
  for (const Block& block : variables) {
    for_each_node(block.word, border_[block.word] & open_[block.word], [&](std::uint32_t variable) {
      steps_ += 2;
      if (std::ranges::any_of(incidence_.links[variable], is_open)) return;
      open_[block.word] ^= bit_of(variable);
      freed_.push_back(Variable{variable});
    });
    border_[block.word] &= open_[block.word];
    border_words_ += border_[block.word] != 0 ? 1 : 0;
  }
}

/// Moves nodes from `open_` to the queue, breadth first. Returns true with a whole piece there. Returns
/// false, with the nodes put back, as soon as the border is used up.
bool Splitter::walk_from(std::uint32_t variable) {
  std::uint64_t* const open = open_.data();
  std::uint64_t* const border = border_.data();
  Mask* tail = queue_.data();
  const auto reach = [&](const Mask& mask) {
    const std::uint64_t fresh = mask.bits & open[mask.word];
    open[mask.word] ^= fresh;
    *tail = {fresh, mask.word};
    tail += fresh != 0 ? 1 : 0;
  };
  reach({bit_of(variable), variable / 64});
  const Mask* noticed = queue_.data();
  std::size_t steps = 0;
  for (const Mask* head = queue_.data(); head != tail; ++head) {
    for (; noticed != tail; ++noticed) {
      const std::uint64_t before = border[noticed->word];
      border[noticed->word] = before & ~noticed->bits;
      border_words_ -= before != 0 && (before & ~noticed->bits) == 0 ? 1 : 0;
    }
    if (border_words_ == 0) break;
    for_each_node(head->word, head->bits, [&](std::uint32_t node) {
      const std::span<const Mask> links = incidence_.links[node];
      steps += 2 + links.size();
      for (const Mask& mask : links) reach(mask);
    });
  }
  steps_ += steps;
  queued_ = tail - queue_.data();
  if (border_words_ != 0) return true;
  for (const Mask& mask : std::span(queue_).first(queued_)) open[mask.word] |= mask.bits;
  return false;
}

void Splitter::take_walked() {
  for (const Mask& mask : std::span(queue_).first(queued_)) {
    if (walked_[mask.word] == 0) blocks_.push_back({.word = mask.word});
    walked_[mask.word] |= mask.bits;
  }
  const std::span<Block> piece = std::span(blocks_).subspan(piece_starts_.back());
  std::ranges::sort(piece, {}, &Block::word);
  for (Block& block : piece) {
    block.bits = std::exchange(walked_[block.word], 0);
    block.shortened = block.bits & shortened_[block.word];
  }
  piece_starts_.push_back(blocks_.size());
}

void Splitter::take_rest(Component component) {
  for (const Block& block : component) {
    const std::uint64_t bits = std::exchange(open_[block.word], 0);
    if (bits != 0) blocks_.push_back({bits, bits & shortened_[block.word], block.word});
  }
  if (blocks_.size() > piece_starts_.back()) piece_starts_.push_back(blocks_.size());
}

}  // namespace bayesat::search
