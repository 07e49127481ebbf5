#pragma once

#include "bayesat/eliminate/contract/schedule.hpp"

namespace bayesat::eliminate {

/// A program with its schedule and its cost.
struct Plan {
  explicit Plan(Program compiled)
      : program(std::move(compiled)),
        schedule(Scheduler(program).schedule(program.outputs)),
        cost(cost_of(program, schedule)) {}

  Program program;
  Schedule schedule;
  Cost cost;
};

/// A table for each output of a program.
template <class Number>
using Tables = std::vector<std::vector<Number>>;

}  // namespace bayesat::eliminate
