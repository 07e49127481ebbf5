// Families of formulas. Each is a function of its arguments and the generator's state, on every platform.
// Arguments that describe no formula, or one past max_variables or max_literals, throw InputError.
#pragma once

#include <optional>

#include "bayesat/base/random.hpp"
#include "bayesat/formula/formula.hpp"
#include "bayesat/number/exact.hpp"

namespace bayesat::generate {

inline constexpr std::size_t max_literals = 200'000'000;

struct GeneratedFormula {
  Formula formula;
  std::optional<Integer> models;  ///< Where the construction tells.
};

/// "Less than `models`", over shuffled variables with random signs.
GeneratedFormula exact_count(Random& random, std::uint32_t variables, const Integer& models);

/// 2^(n-1) + margin models. One variable chooses between two exact counts that add up to that, so that even a
/// tie has wide clauses over all the variables.
GeneratedFormula near_tie(Random& random, std::uint32_t variables, const Integer& margin);

/// Each clause has `width` distinct variables.
GeneratedFormula random_cnf(Random& random, std::uint32_t variables, std::uint32_t clauses,
                            std::uint32_t width);

/// Each pigeon sits in exactly one hole, and no two share one.
GeneratedFormula pigeonhole(std::uint32_t pigeons, std::uint32_t holes);

/// Independent equations modulo 2, each over up to `width` variables. If `contradictory`, one more is the sum
/// of two of them with the wrong right side.
GeneratedFormula parity(Random& random, std::uint32_t variables, std::uint32_t equations, std::uint32_t width,
                        bool contradictory);

/// The proper colourings of a random graph.
GeneratedFormula colouring(Random& random, std::uint32_t vertices, std::uint32_t edges,
                           std::uint32_t colours);

/// The placements of `size` queens of which none attacks another.
GeneratedFormula queens(std::uint32_t size);

}  // namespace bayesat::generate
