// Many cases of evidence on one plan. The case is one more variable, innermost in every table, so a vector
// instruction serves several cases and the index arithmetic is paid once for hundreds.
#pragma once

#include <optional>

#include "bayesat/base/budget.hpp"
#include "bayesat/eliminate/options.hpp"
#include "bayesat/network/question.hpp"
#include "bayesat/number/estimate.hpp"

namespace bayesat::eliminate {

/// Pr(common and case) for each case. Nothing if the shared plan, which cannot exploit any one case's
/// findings, would cost more than answering them one by one.
std::optional<std::vector<Estimate>> estimate_cases(const Network& network, const Evidence& common,
                                                    std::span<const Findings> cases, const Options& options,
                                                    const Budget& budget);

}  // namespace bayesat::eliminate
