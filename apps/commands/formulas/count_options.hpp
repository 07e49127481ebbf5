// The options of the commands that count models.
#pragma once

#include "bayesat/commands/arguments.hpp"
#include "bayesat/questions/count.hpp"

namespace bayesat::commands {

inline constexpr Option count_engine_option{"engine", "ENGINE",
                                            "auto (default), search, eliminate or enumerate"};

/// --without, whose help lists the techniques.
Option without_option();

questions::Techniques read_without(const Arguments& arguments);
questions::CountOptions read_count_options(const Arguments& arguments);

}  // namespace bayesat::commands
