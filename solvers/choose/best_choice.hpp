// E-MAJSAT on the formula itself: the values for the chosen variables that leave the most models.
//
// Branch and bound. Units are propagated, and a chosen variable with one sign takes that sign. What is left
// splits into components, which are maximised apart and remembered. The clauses without a chosen variable
// bound a component from above, and are all of it once the choices are made; search counts those.
#pragma once

#include "bayesat/formula/circuit.hpp"
#include "bayesat/search/search.hpp"

namespace bayesat::choose {

/// Branching within one component goes no deeper. Beyond that, the call declines.
inline constexpr std::size_t max_choice_depth = 2000;

struct BestChoice {
  Integer models;               ///< Over the inputs that are not chosen.
  std::vector<Literal> choice;  ///< One for each chosen variable, in the order given.
  std::size_t branches = 0;
};

/// `chosen` are distinct inputs. Throws Stopped.
BestChoice best_choice(const Circuit& circuit, std::span<const Variable> chosen,
                       const search::Options& options = {}, const Budget& budget = Budget());

}  // namespace bayesat::choose
