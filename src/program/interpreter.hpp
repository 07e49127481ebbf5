// The plain meaning of a program: one run, straight from the text, with nothing kept for the next.
// It shares no unfolding with the graph, and is the twin that the graph's users are tested against.
#pragma once

#include <functional>

#include "bayesat/base/budget.hpp"
#include "bayesat/program/outcome.hpp"

namespace bayesat::program {

/// What a run asks of its caller. A categorical's parameters are its weights.
struct Chance {
  /// `address` spells the draw's address, if called.
  std::function<Value(Family, std::span<const Value> parameters, const std::function<std::string()>& address)>
      draw;
  /// Weighs a clamped draw, and returns whether the weight is positive.
  std::function<bool(Family, std::span<const Value> parameters, Value target)> weigh;
};

struct Interpreted {
  std::optional<std::vector<Value>> result;  ///< Flattened. Nothing if the weight is 0.
  std::size_t steps = 0;
  std::vector<const Term*> readings;  ///< The continuous draws that were clamped.
};

/// When `listing` runs exactly, throws Stopped to decline after that many steps, or at an inexact number.
Interpreted interpret(const Program& program, const Chance& chance, NumberPool& pool,
                      std::optional<std::size_t> listing = {}, const Budget& budget = Budget());

/// Makes every run. Throws Stopped to decline if they take more than `most_steps` in all.
ExactTable enumerate_runs(const Program& program, std::size_t most_steps = max_steps,
                          const Budget& budget = Budget());

}  // namespace bayesat::program
