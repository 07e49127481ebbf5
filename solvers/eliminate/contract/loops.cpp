#include "bayesat/eliminate/contract/loops.hpp"

#include <algorithm>
#include <utility>

namespace bayesat::eliminate {
namespace {

constexpr std::size_t longest_list = 128;

}  // namespace

void axes_of(const Program& program, TableId table, std::vector<Axis>& axes) {
  const Instruction& step = program.instructions[table];
  auto a = program.scopes[step.a], b = program.scopes[step.b], out = program.scopes[table];
  const auto first = [](std::span<const std::uint32_t> scope) {
    return scope.empty() ? absent : scope.front();
  };
  axes.clear();
  while (true) {
    const std::uint32_t axis = std::min({first(a), first(b), first(out)});
    if (axis == absent) return;
    const auto take = [&](std::span<const std::uint32_t>& scope) {
      if (first(scope) != axis) return false;
      scope = scope.subspan(1);
      return true;
    };
    axes.push_back({program.axis_size[axis], take(a), take(b), take(out)});
  }
}

void Loops::plan(std::span<const Axis> axes, Offsets unit) {
  rows_.assign(1, {});
  terms_.assign(1, {});
  for (Counter* counter : {&tiles_, &layers_}) {
    counter->digits.clear();
    counter->count = 1;
  }
  for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
    const auto advance = [&](bool has, std::size_t& next) {
      return has ? std::exchange(next, next * axis->size) : 0;
    };
    const Offsets stride{advance(axis->in_a, unit.a), advance(axis->in_b, unit.b),
                         advance(axis->in_out, unit.out)};
    std::vector<Offsets>& list = axis->in_out ? rows_ : terms_;
    if (list.size() == 1 || list.size() * axis->size <= longest_list) {
      add_outer_axis(list, axis->size, stride);
    } else {
      Counter& counter = axis->in_out ? tiles_ : layers_;
      counter.digits.emplace_back(axis->size, stride);
      counter.count *= axis->size;
    }
  }
}

Offsets Loops::Counter::at(std::size_t number) const {
  Offsets offsets;
  for (const auto& [size, stride] : digits) {
    offsets = offsets + stride * (number % size);
    number /= size;
  }
  return offsets;
}

std::uint32_t potential_positions(const Subproblem& subproblem, const Program& program, TableId table,
                                  std::vector<std::uint32_t>& positions) {
  const std::uint32_t edge = program.edges[table].front();
  const auto variables = subproblem.graph.edges[edge];
  const auto scope = program.scopes[table];
  positions.assign(1, subproblem.sources[edge].offset);
  for (auto axis = scope.rbegin(); axis != scope.rend(); ++axis) {
    std::size_t i = 0;
    while (program.axis_of[variables[i]] != *axis) ++i;
    add_outer_axis(positions, program.axis_size[*axis], subproblem.details[edge][i]);
  }
  assert(positions.size() == program.size(table));
  return subproblem.sources[edge].potential;
}

void clause_values(const Subproblem& subproblem, const Program& program, TableId table,
                   std::span<double> values) {
  std::ranges::fill(values, 1);
  const auto scope = program.scopes[table];
  assert(program.edges[table].empty() || values.size() == std::size_t{1} << scope.size());
  for (const std::uint32_t edge : program.edges[table]) {
    // Every axis has two states, so an entry's position is a bit pattern.
    std::size_t refuting = 0, free = values.size() - 1;
    for (std::size_t i = 0; i < subproblem.graph.edges[edge].size(); ++i) {
      const auto axis = std::ranges::find(scope, program.axis_of[subproblem.graph.edges[edge][i]]);
      const std::size_t bit = std::size_t{1} << (scope.end() - axis - 1);
      free ^= bit;
      refuting |= subproblem.details[edge][i] * bit;
    }
    std::size_t rest = 0;
    do {
      values[refuting | rest] = 0;
      rest = (rest - free) & free;
    } while (rest != 0);
  }
}

}  // namespace bayesat::eliminate
