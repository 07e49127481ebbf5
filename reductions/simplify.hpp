// A simpler program with the same answer, by conjugacy and by integrating normals out.
#pragma once

#include <functional>
#include <limits>

#include "bayesat/base/budget.hpp"
#include "bayesat/program/syntax.hpp"

namespace bayesat::reductions {

struct SimplifyOptions {
  /// Told of each rewrite, in words, and of the program after it, until it returns false.
  std::function<bool(const std::string&, const program::Program&)> on_step;
  /// A normal stays once its numbers have more binary digits.
  std::size_t most_bits = std::size_t{1} << 20;
  /// Arithmetic for each normal or reading, in about microseconds. Past it, throws Stopped to decline.
  double most_work = std::numeric_limits<double>::infinity();
};

struct Simplified {
  program::Program program;
  std::size_t rewrites = 0;  ///< Besides dropping lines that nothing demands.
};

Simplified simplify(const program::Program& program, const SimplifyOptions& options = {},
                    const Budget& budget = Budget());

}  // namespace bayesat::reductions
