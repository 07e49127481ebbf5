#pragma once

#include "bayesat/base/budget.hpp"
#include "bayesat/eliminate/model/model.hpp"
#include "bayesat/network/question.hpp"

namespace bayesat::eliminate {

/// The propagated model whose sum is Pr(evidence). A vertex with no descendant that is observed or `asked`
/// about is barren: its table sums to 1, so it is left out, with a single state.
Model lower(const Network& network, const Evidence& evidence, std::span<const Vertex> asked,
            const Budget& budget);

}  // namespace bayesat::eliminate
