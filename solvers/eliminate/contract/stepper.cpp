#include "bayesat/eliminate/contract/stepper.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace bayesat::eliminate {
namespace {

constexpr std::size_t longest_run = 1024;
constexpr std::size_t work_per_task = std::size_t{1} << 17;
constexpr std::array in_table{&Axis::in_a, &Axis::in_b, &Axis::in_out};

std::size_t entries(std::span<const Axis> axes, bool Axis::* table) {
  std::size_t entries = 1;
  for (const Axis& axis : axes) entries *= axis.*table ? axis.size : 1;
  return entries;
}

/// How many innermost axes form the run. Costs are in nanoseconds, roughly.
std::size_t cheapest_run(std::span<const Axis> axes) {
  std::array<double, 3> size{1, 1, 1}, within{1, 1, 1};
  double work = 1;
  for (const Axis& axis : axes) {
    work *= static_cast<double>(axis.size);
    for (std::size_t t = 0; t < 3; ++t) size[t] *= axis.*in_table[t] ? static_cast<double>(axis.size) : 1;
  }
  const double room = std::max({size[0], size[1], size[2], 4096.0});
  std::size_t best = 0, width = 1;
  double least = work * 1.2 + size[2] * 3;
  for (std::size_t count = 1; count <= axes.size() && width < longest_run; ++count) {
    const Axis& axis = axes[axes.size() - count];
    width *= axis.size;
    const auto run = static_cast<double>(width);
    for (std::size_t t = 0; t < 3; ++t) within[t] *= axis.*in_table[t] ? static_cast<double>(axis.size) : 1;
    double copied = 0;
    for (std::size_t t = 0; t < 3; ++t) {
      const bool scalar = t < 2 && within[t] == 1 && (t == 0 || within[0] > 1);
      if (within[t] < run && !scalar) copied += size[t] / within[t] * run * (t == 2 ? 2 : 1);
    }
    if (copied > room) continue;
    const std::size_t passes = width / 16 + width % 16 / 4 + width % 4;
    const double cost =
        (work + 2.5 * size[2] / within[2] * run) * (0.05 + 1.0 * static_cast<double>(passes) / run) +
        (copied > 0 ? 60 + run + copied : 0);
    if (cost < least) {
      least = cost;
      best = count;
    }
  }
  return best;
}

}  // namespace

void Stepper::map_run(std::span<const Axis> run, bool Axis::* table) {
  places_.assign(1, 0);
  std::size_t stride = 1;
  for (auto axis = run.rbegin(); axis != run.rend(); ++axis) {
    add_outer_axis(places_, axis->size, (*axis).*table ? std::exchange(stride, stride * axis->size) : 0);
  }
}

Buffer Stepper::spread(const double* values, std::span<const Axis> outer, std::span<const Axis> run,
                       bool Axis::* table) {
  map_run(run, table);
  const std::size_t own = entries(run, table), width = places_.size();
  Buffer spread = allocate(entries(outer, table) * width);
  for (double* out = spread.data(); out != spread.data() + spread.span().size();
       out += width, values += own) {
    for (std::size_t i = 0; i < width; ++i) out[i] = values[places_[i]];
    pacer_.spend(width / 4 + 1);
  }
  return spread;
}

void Stepper::fold(const Tile& tile, std::span<const double> spread_out, std::span<const Axis> run) {
  map_run(run, &Axis::in_out);
  const std::size_t own = entries(run, &Axis::in_out), width = places_.size();
  const auto fold_with = [&](auto add) {
    double* out = tile.out;
    for (std::size_t start = 0; start < spread_out.size(); start += width, out += own) {
      std::fill_n(out, own, 0);
      for (std::size_t i = 0; i < width; ++i) out[places_[i]] = add(out[places_[i]], spread_out[start + i]);
      pacer_.spend(width);
    }
  };
  if (tile.ring == Ring::sum) return fold_with([](double a, double b) { return a + b; });
  if (tile.ring == Ring::max) return fold_with([](double a, double b) { return std::max(a, b); });
  fold_with([prime = *tile.primes](double a, double b) {
    const double sum = a + b;
    return 2 * sum > prime ? sum - prime : 2 * sum < -prime ? sum + prime : sum;
  });
}

void Stepper::multiply(Tile tile, std::vector<Axis>& axes) {
  const std::size_t count = cheapest_run(axes);
  const std::span<const Axis> outer = std::span(axes).first(axes.size() - count),
                              run = std::span(axes).last(count);
  if (entries(run, &Axis::in_a) == 1 && count > 0) {
    std::swap(tile.a, tile.b);
    for (Axis& axis : axes) std::swap(axis.in_a, axis.in_b);
  }
  tile.width = 1;
  for (const Axis& axis : run) tile.width *= axis.size;
  tile.b_is_scalar = entries(run, &Axis::in_b) == 1;

  const Tile wanted = tile;
  Buffer a, b, out;
  if (entries(run, &Axis::in_a) < tile.width) tile.a = (a = spread(tile.a, outer, run, &Axis::in_a)).data();
  if (entries(run, &Axis::in_b) < tile.width && !tile.b_is_scalar) {
    tile.b = (b = spread(tile.b, outer, run, &Axis::in_b)).data();
  }
  if (entries(run, &Axis::in_out) < tile.width) {
    tile.out = (out = allocate(entries(outer, &Axis::in_out) * tile.width)).data();
  }
  loops_.plan(outer, {tile.width, tile.b_is_scalar ? 1 : tile.width, tile.width});
  run_loops(tile);
  if (tile.out != wanted.out) fold(wanted, out.span(), run);
}

void Stepper::multiply_lanes(const Tile& tile, std::span<const Axis> axes) {
  loops_.plan(axes, {1, 1, 1});
  run_loops(tile);
}

void Stepper::run_loops(Tile tile) {
  tile.rows = loops_.rows();
  tile.terms = loops_.terms();
  const std::size_t call_work = tile.rows.size() * tile.terms.size() * tile.width;
  const auto run_tiles = [&](std::size_t begin, std::size_t end, Pacer& pacer) {
    Tile call = tile;
    for (std::size_t number = begin; number < end; ++number) {
      for (std::size_t layer = 0; layer < loops_.layers(); ++layer) {
        const Offsets base = loops_.base(number, layer);
        const std::size_t scale = tile.out_live != nullptr ? tile.width : 1;
        call.a = tile.a + base.a * scale;
        call.b = tile.b + base.b * (tile.b_is_scalar ? 1 : scale);
        call.out = tile.out + base.out * scale;
        if (tile.out_live != nullptr) {
          call.a_live = tile.a_live + base.a;
          call.b_live = tile.b_is_scalar ? nullptr : tile.b_live + base.b;
          call.out_live = tile.out_live + base.out;
        }
        call.accumulate = layer > 0;
        kernel_.multiply(call);
        pacer.spend(50 + call_work / 4);
      }
    }
  };
  const std::size_t tiles = loops_.tiles();
  const std::size_t tasks = std::min({tiles, tiles * loops_.layers() * call_work / work_per_task,
                                      std::size_t{8} * context_.workers.threads()});
  if (tasks < 2 || context_.workers.threads() == 1) return run_tiles(0, tiles, pacer_);
  context_.workers.for_each(tasks, [&](std::size_t task) {
    Pacer pacer(context_.budget);
    run_tiles(tiles * task / tasks, tiles * (task + 1) / tasks, pacer);
  });
  context_.budget.check();
}

}  // namespace bayesat::eliminate
