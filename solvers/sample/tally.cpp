#include "bayesat/sample/tally.hpp"

#include <algorithm>

#include "bayesat/base/random.hpp"
#include "bayesat/sample/draw_values.hpp"

namespace bayesat::sample {

using program::Value;

namespace {

double digest(std::span<const Value> flat) {
  std::uint64_t bits = 0;
  for (Value value : flat) {
    if (value.is_inexact()) value = Value::of_real(0);
    if (value.kind == Value::Kind::large) value.word = std::bit_cast<std::int64_t>(value.exact().get_d());
    bits = Random(bits + static_cast<std::uint64_t>(value.word)).next() + 8 * std::uint64_t{value.size} +
           static_cast<std::uint64_t>(value.kind);
  }
  return Random(bits).unit();
}

}  // namespace

Tally::Tally(std::uint64_t count, std::size_t batches, bool keep_samples)
    : digests(count, batches, 0),
      count_(count),
      batches_(batches),
      is_chain_(batches > 0),
      keep_samples_(keep_samples),
      spacing_(std::ceil(static_cast<double>(count) / points_kept)) {}

bool Tally::same_shape(std::span<const Value> one, std::span<const Value> other) {
  return std::ranges::equal(one, other, [](Value a, Value b) { return same_shape(a, b); });
}

void Tally::add(std::span<const Value> flat, double weight) {
  total += weight;
  digests.add(is_chain_ && !flat[0].is_inexact() ? digest(flat) : 0, weight);
  if (shape.empty()) take_shape(flat);
  has_one_shape &= shape.size() == flat.size();
  Series* component = components.data();
  for (std::size_t i = 0; i < flat.size(); ++i) {
    const Value value = flat[i];
    is_inexact |= value.is_inexact();
    has_one_shape = has_one_shape && same_shape(shape[i], value);
    if (!has_one_shape || value.has_items()) continue;
    const double number = as_number(value);
    if (value.kind == Value::Kind::extended || std::abs(number) > 0x1p53) is_rounded = true;
    (component++)->add(number, weight);
    if (i == 0) add_point(number, weight);
  }
  if (has_table) add_to_table(flat, weight);
  if (keep_samples_) samples.push_back({program::result_text(flat), weight});
}

void Tally::take_shape(std::span<const Value> flat) {
  // Each number keeps a tail of its own, so a long result gets short ones.
  const std::size_t tail_size = flat.size() <= 1000 ? 128 : 16;
  shape.assign(flat.begin(), flat.end());
  for (Value& value : shape) {
    if (value.is_number()) value = Value::of_integer(0);
    if (!value.has_items()) components.emplace_back(count_, batches_, value.is_number() ? tail_size : 0);
  }
}

void Tally::match_batches(const Tally& other) {
  digests.match_batches(other.digests);
  for (Series& component : components) component.match_batches(other.digests);
}

void Tally::add_to_table(std::span<const Value> flat, double weight) {
  const Value first = flat[0];
  const std::int64_t slot = first.kind == Value::Kind::boolean            ? first.word
                            : first.is_small_integer() && first.word >= 0 ? first.word + 2
                                                                          : INT64_MAX;
  if (slot < std::ssize(small_counts_)) {
    small_counts_[static_cast<std::size_t>(slot)] += weight;
    return;
  }
  key_.assign(flat.begin(), flat.end());
  for (Value& value : key_) {
    if (value.kind == Value::Kind::large) value = pool_.value(value.exact());
  }
  const auto [row, is_new] = table_.try_emplace(key_, 0);
  row->second += weight;
  table_parts_ += is_new ? key_.size() : 0;
  has_table = !is_inexact && table_.size() <= max_table_rows && table_parts_ <= 20 * max_table_rows;
  if (!has_table) table_.clear();
}

void Tally::rescale(double factor) {
  total *= factor;
  digests.rescale(factor);
  for (Series& component : components) component.rescale(factor);
  for (Point& point : points) point.weight *= factor;
  for (Sample& sample : samples) sample.weight *= factor;
  for (double& count : small_counts_) count *= factor;
  for (auto& row : table_) row.second *= factor;
}

std::map<program::Outcome, double> Tally::table() const {
  std::map<program::Outcome, double> rows;
  for (const auto& [flat, weight] : table_) rows[program::Outcome::of(flat)] += weight;
  for (std::int64_t slot = 0; const double weight : small_counts_) {
    const Value value = slot < 2 ? Value::of_truth(slot == 1) : Value::of_integer(slot - 2);
    if (weight > 0) rows[program::Outcome::of({&value, 1})] += weight;
    ++slot;
  }
  return rows;
}

}  // namespace bayesat::sample
