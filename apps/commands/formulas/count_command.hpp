// What the ways of running `count` share.
#pragma once

#include "bayesat/commands/call.hpp"
#include "bayesat/formats/expression.hpp"
#include "bayesat/questions/count.hpp"

namespace bayesat::commands {

/// With a stop, it gives the bounds in place of the count.
Report count_report(const Call& call, const CountingProblem& problem, const questions::PartialCount& answer,
                    const Stopped* stop = nullptr);

inline constexpr Option formula_marginals_option{
    "marginals", "", "Also count, for each shown variable, the models in which it is true"};

/// Whether the call asks for marginals, or comes with a circuit and asks for no other method.
bool counts_by_circuit(const Call& call);
Report count_by_circuit(Call& call);

}  // namespace bayesat::commands
