// What an option turns verify, majsat and count into.
#pragma once

#include "bayesat/commands/call.hpp"

namespace bayesat::commands {

inline constexpr Option network_option{
    "network", "FILE", "Check this network as a reduction of the formula, instead of building one"};
inline constexpr Option claim_option{
    "evidence", "S=true", "With --network: what should hold on exactly the models (default: the file's own)",
    0, true};
inline constexpr Option roots_option{
    "roots", "x1=A,x2=B", "With --network: the root for each variable, where the names do not tell", 0, true};
inline constexpr Option true_state_option{"true-state", "NAME",
                                          "With --network: the roots' state that means true, if unusual"};
inline constexpr Option by_majsat_option{"by-majsat", "",
                                         "Find the plain count by at most n + 1 MAJSAT questions"};

/// verify --network.
Report check_network(Call& call);
/// majsat --over.
Report decide_e_majsat(Call& call);

}  // namespace bayesat::commands
