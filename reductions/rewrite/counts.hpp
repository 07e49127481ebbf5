// The rewrites that need no normals: conjugate priors for counts and waiting times, and constant effects.
#pragma once

#include "bayesat/reductions/rewrite/survey.hpp"

namespace bayesat::reductions {

/// Absorbs an effect into its prior, or drops it if its weight is the same in every run, or leaves it.
void absorb_count(program::Graph& graph, const program::Site& effect, Residual& residual);

/// Integrates out each beta whose one use is as the chance of a bernoulli.
void integrate_chances(program::Graph& graph, const Survey& survey, Residual& residual);

}  // namespace bayesat::reductions
