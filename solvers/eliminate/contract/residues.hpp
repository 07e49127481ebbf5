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
  const Subproblem& subproblem;
  const Program& program;
  Schedule schedule;
  std::span<const double> log2_bounds;  ///< By table.
  /// For a table that the schedule does not make: see digits_of(). Called once for each, and never for
  /// clauses.
  std::function<std::vector<double>(TableId)> digits;
};

inline constexpr double log2_largest_plain = 48;

/// Integers in base 2^48: all their lowest digits, then all their next ones, and so on.
std::vector<double> digits_of(std::span<const Integer> integers);

Tables<Integer> contract_residues(const Region& region, std::size_t primes, const Context& context);

}  // namespace bayesat::eliminate
