// Every run in turn, like an odometer whose wheels are the draws in the order of demand.
#include "bayesat/program/deep.hpp"
#include "bayesat/program/distribution.hpp"
#include "bayesat/program/exact_weight.hpp"
#include "bayesat/program/interpreter.hpp"

namespace bayesat::program {

ExactTable enumerate_runs(const Program& program, std::size_t most_steps, const Budget& budget) {
  if (stack_is_low()) return on_new_stack([&] { return enumerate_runs(program, most_steps, budget); });
  std::vector<std::vector<std::pair<Value, Rational>>> wheels;  // Each stands at its last entry.
  std::size_t drawn = 0;
  std::size_t choices = 0;  // Among this run's new wheels.
  Rational weight;
  const auto add_wheel = [&](Family family, std::span<const Value> parameters) {
    if (wheels.emplace_back(exact_masses(family, parameters)).size() > 1) ++choices;
    // Each choice leads to another run, which makes all the choices before it again.
    if (choices * choices / 2 > most_steps)
      throw Stopped(StopReason::declined, "there are too many runs to list");
  };
  const Chance chance{[&](Family family, std::span<const Value> parameters, const auto&) {
                        if (drawn == wheels.size()) add_wheel(family, parameters);
                        weight *= wheels[drawn].back().second;
                        return wheels[drawn++].back().first;
                      },
                      [&](Family family, std::span<const Value> parameters, Value target) {
                        return (weight *= exact_weight(family, parameters, target)) > 0;
                      }};
  NumberPool pool;
  ExactTable table;
  Rational total;
  std::size_t steps = 0;
  std::vector<const Term*> readings;  // Of the last run with positive weight.
  do {
    budget.check();
    drawn = choices = 0;
    weight = 1;
    const Interpreted run = interpret(program, chance, pool, most_steps - steps, budget);
    steps += run.steps;
    if (run.result) {
      if (total > 0 && readings.size() != run.readings.size()) {
        const auto& more = readings.size() > run.readings.size() ? readings : run.readings;
        refuse_densities(program.position(*more.back()), std::ssize(readings), std::ssize(run.readings));
      }
      readings = run.readings;
      table[Outcome::of(*run.result)] += weight;
      total += weight;
    }
    while (!wheels.empty() && wheels.back().size() == 1) wheels.pop_back();
    if (!wheels.empty()) wheels.back().pop_back();
  } while (!wheels.empty());
  if (total == 0) throw NoPositiveRun(program);
  for (auto& entry : table) entry.second /= total;
  return table;
}

}  // namespace bayesat::program
