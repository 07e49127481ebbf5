// An exact contraction in residues modulo primes below 2^49, joined by the Chinese remainder theorem.
//
// With a few primes, each gets a pass of its own, and a vector holds neighbouring entries. With many, a
// vector holds one entry modulo several primes, which pays for the index arithmetic once and lets zeros be
// skipped. Tables whose entries are below every prime are plain doubles either way.
#pragma once

#include <functional>

#include "bayesat/eliminate/context.hpp"
#include "bayesat/eliminate/contract/plan.hpp"

namespace bayesat::eliminate {

/// A part of a program that is evaluated in one kind of arithmetic.
struct Region {
  const Piece& piece;
  const Program& program;
  Schedule schedule;
  std::span<const double> log2_bounds;  ///< By table.
  /// The entries of a table that the schedule does not make. Called once for each, and never for clauses.
  std::function<std::vector<Integer>(TableId)> load;
};

inline constexpr double log2_largest_plain = 48;

Tables<Integer> contract_residues(const Region& region, std::size_t primes, const Context& context);

}  // namespace bayesat::eliminate
