// Gates as clauses. A file can hold a wide OR only as a tree of small ones, and conditioning does far better
// on the one clause that the tree stands for, so trees are merged again. But conditioning on a clause takes
// time quadratic in its width. Where that would outweigh the whole model, the tree stays, and contracts in
// linear time.
#pragma once

#include "bayesat/eliminate/model/model.hpp"

namespace bayesat::eliminate {

/// Each of `disjunctions` lists some inputs and then an output, which holds exactly when an input does. Adds
/// them to a model that has all its other factors. No variable in `needed` is merged away. Returns
/// exclusions that leave each merged variable a single, meaningless state.
std::vector<Exclusion> add_disjunctions(Model& model, const Lists<Lit>& disjunctions,
                                        std::span<const Var> needed);

}  // namespace bayesat::eliminate
