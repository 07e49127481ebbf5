// Derivations by the lecture's graphoid axioms, and their checker, which applies one axiom at a time.
#pragma once

#include <optional>

#include "bayesat/independence/statement.hpp"

namespace bayesat::independence {

enum class Axiom {
  premise,
  symmetry,       ///< I(X, Z, Y) gives I(Y, Z, X).
  decomposition,  ///< I(X, Z, Y ∪ W) gives I(X, Z, Y).
  weak_union,     ///< I(X, Z, Y ∪ W) gives I(X, Z ∪ Y, W).
  contraction,    ///< I(X, Z, Y) and I(X, Z ∪ Y, W) give I(X, Z, Y ∪ W).
  triviality,     ///< I(X, Z, ∅).
};

/// Such as "weak union".
std::string_view name(Axiom axiom);

struct Line {
  Statement statement;
  Axiom axiom;
  std::vector<std::size_t> from;  ///< Earlier lines, from 0, in the order that the axiom names them.
};

using Derivation = std::vector<Line>;

/// The lines that are no premises.
std::size_t step_count(const Derivation& derivation);

/// The position of the first line that does not follow as it says; or the derivation's size, if every line
/// follows but none is the goal; or nothing, if it derives the goal.
std::optional<std::size_t> first_flaw(std::span<const Statement> premises, const Statement& goal,
                                      const Derivation& derivation);

/// How `statement` follows from `known` in one step, by `axiom` if one is named. `from` points into `known`.
std::optional<Line> justify(std::span<const Statement> known, const Statement& statement,
                            std::optional<Axiom> axiom = {});

}  // namespace bayesat::independence
