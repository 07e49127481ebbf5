#include "bayesat/sample/chain.hpp"

#include <algorithm>

#include "bayesat/sample/conjugate.hpp"

namespace bayesat::sample {

Chain::Chain(const program::Program& program, const Options& options, std::uint64_t seed,
             const Budget& budget)
    : options_(options), graph_(program, budget), random_(seed) {
  for (std::uint32_t& pick : picks_) pick = static_cast<std::uint32_t>(random_.next());
}

bool Chain::start() {
  constexpr std::size_t most_steps = 10'000'000;
  for (std::size_t steps = 0; steps < most_steps; steps += graph_.steps()) {
    collect_numbers();
    const Random before = random_;
    if (fresh_.make(random_) == impossible) continue;
    start_from(before);
    return true;
  }
  return false;
}

void Chain::start_from(Random origin) {
  const Random own = std::exchange(random_, origin_ = origin);
  trace_.restart();
  random_ = own;
  densities_.see(trace_.totals().densities, trace_.cells());
  set_fresh_rate(static_cast<double>(trace_.heap().size()));
}

void Chain::set_fresh_rate(double draws) {
  fresh_rate_ = options_.fresh_runs ? 1 / std::max(10.0, draws) : 0;
}

void Chain::warm_up(std::uint64_t moves) {
  tuning_ = true;
  double draws = 0;
  for (std::uint64_t made = 1; made <= moves; ++made) {
    move();
    draws += static_cast<double>(trace_.heap().size());
    if (made % 64 == 0) set_fresh_rate(draws / static_cast<double>(made));
  }
  tuning_ = false;
  changes_ = 0;
}

bool Chain::move() {
  graph_.start_run();
  graph_.spend(*graph_.program().body);
  if (graph_.pool().size() > numbers_allowed_) collect_numbers();
  if (trace_.heap().empty()) return false;
  if (random_.unit() < fresh_rate_) return fresh_move();
  Cell& draw = pick();
  const program::Distribution& distribution = Cells::distribution(draw);
  trace_.touch(draw);
  if (options_.sampler == Sampler::mh) return metropolis_move(draw);
  if (is_finite(distribution.family())) {
    if (distribution.value_count() <= max_gibbs_values) return gibbs_move(draw);
  } else if (is_continuous(distribution.family())) {
    if (const auto value = draw_from_conditional(trace_, draw, random_)) return conjugate_move(*value);
  }
  return metropolis_move(draw);
}

/// The random bits are drawn two moves ahead, so that a long story's cells are in the cache when their turn
/// comes.
Cell& Chain::pick() {
  const std::span heap = trace_.heap();
  const auto at = [&](std::uint32_t bits) { return heap[(std::uint64_t{bits} * heap.size()) >> 32]; };
  const std::uint32_t bits = std::exchange(picks_[0], picks_[1]);
  picks_[1] = static_cast<std::uint32_t>(random_.next());
  if (heap.size() > 500) {
    __builtin_prefetch(static_cast<const void*>(&heap[(std::uint64_t{picks_[1]} * heap.size()) >> 32]));
    const auto start = std::bit_cast<std::uintptr_t>(at(picks_[0])) - sizeof(Cell);
    for (std::size_t offset = 0; offset < 9 * sizeof(Cell); offset += 64) {
      __builtin_prefetch(std::bit_cast<const void*>(start + offset));
    }
  }
  return *at(bits);
}

bool Chain::change(Value value) {
  if (!trace_.change(value)) return false;
  densities_.see(trace_.totals().densities, trace_.cells());
  return true;
}

bool Chain::accept() {
  ++changes_;
  return trace_.accept();
}

bool Chain::fresh_move() {
  const Random before = random_;
  const double log_weight = fresh_.make(random_);
  if (log_weight == impossible) return false;
  densities_.see(fresh_.densities(), fresh_.cells());
  if (!passes(log_weight - trace_.log_weight())) return false;
  const Random after = std::exchange(random_, before);
  trace_.restart();
  random_ = after;
  ++changes_;
  return true;
}

/// Proposes from the draw's own distribution, or where its values are many and ordered, mostly by a symmetric
/// random walk, which still moves when the data leave little of the prior.
bool Chain::metropolis_move(Cell& draw) {
  const program::Distribution& distribution = draw.distribution;
  const bool is_ordered = !is_finite(distribution.family()) ||
                          (distribution.family() == Family::uniform_int && distribution.value_count() > 16);
  const bool walks = is_ordered && random_.unit() < 0.7;
  Value value = draw.now.value;
  try {
    const double step = walks ? draw.stride * distribution.spread() * program::standard_normal(random_) : 0;
    if (!walks) {
      value = distribution.draw(random_);
    } else if (value.is_inexact()) {
      if (std::isfinite(value.real() + step)) value = Value::of_real(value.real() + step);
    } else if (std::abs(step) < 0x1p53) {
      value = Value::of_integer(value.word + static_cast<std::int64_t>(step) + (std::signbit(step) ? -1 : 1));
    }
  } catch (const program::Fault& fault) {
    trace_.cells().refuse(draw, fault);
  }
  const auto draws = static_cast<double>(trace_.heap().size());
  bool accepted = value != draw.now.value && change(value);
  if (accepted) {
    double log_ratio = trace_.totals().log_ratio;
    if (!walks) log_ratio -= draw.now.score - draw.accepted_score;
    const auto new_draws = static_cast<double>(trace_.totals().draws);
    accepted = passes(new_draws == draws ? log_ratio : log_ratio + std::log(draws / new_draws));
  }
  if (walks && tuning_) {
    const double gain = 2 / std::sqrt(1 + 0.25 * draw.tunings++);
    draw.stride = std::clamp(draw.stride * std::exp(gain * ((accepted ? 1 : 0) - 0.44)), 1e-12, 1e6);
  }
  if (accepted) return accept();
  trace_.reject();
  return false;
}

bool Chain::conjugate_move(Value value) {
  if (change(value)) return accept();
  trace_.reject();
  return false;
}

/// Keeps one candidate as they come, each in proportion to its weight. The random state that made the winner
/// makes it again, unless it is the last.
bool Chain::gibbs_move(Cell& draw) {
  const Value current = draw.now.value;
  const auto draws = static_cast<double>(trace_.heap().size());
  const std::uint64_t count = draw.distribution.value_count();
  trace_.keep_only_core();
  const Trace::Checkpoint core = trace_.checkpoint();
  Value chosen = current;
  Random maker = random_;
  bool chosen_is_made = false;
  double total = 1;  // Of the weights so far, in units of exp(log_unit) times the current run's.
  double log_unit = 0;
  for (std::uint64_t i = 0; i < count; ++i) {
    const Value value = draw.distribution.value_at(i);
    if (value == current) continue;
    trace_.go_back(core);
    chosen_is_made = false;
    const Random before = random_;
    if (!change(value)) continue;
    const double log_ratio = trace_.totals().log_ratio;
    if (log_ratio > log_unit + 100) total *= std::exp(std::exchange(log_unit, log_ratio) - log_ratio);
    const double weight = std::exp(log_ratio - log_unit) * draws / static_cast<double>(trace_.totals().draws);
    total += weight;
    if (random_.unit() * total >= weight) continue;
    chosen = value;
    maker = before;
    chosen_is_made = true;
  }
  if (chosen == current) {
    trace_.reject();
    return false;
  }
  if (!chosen_is_made) {
    trace_.go_back(core);
    const Random after = std::exchange(random_, maker);
    trace_.change(chosen);
    random_ = after;
  }
  return accept();
}

void Chain::collect_numbers() {
  if (graph_.pool().size() <= numbers_allowed_) return;
  std::vector<Value> live;
  trace_.cells().list_values(live);
  fresh_.cells().list_values(live);
  graph_.collect_numbers(std::move(live));
  numbers_allowed_ = 2 * graph_.pool().size() + graph_.size() + 1000;
}

}  // namespace bayesat::sample
