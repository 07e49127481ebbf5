// Lists every run, by a depth-first search over the draws in the order of demand.
#include "bayesat/program/deep.hpp"
#include "bayesat/program/distribution.hpp"
#include "bayesat/program/exact_weight.hpp"
#include "bayesat/program/interpreter.hpp"

namespace bayesat::program {

ExactTable enumerate_runs(const Program& program, std::size_t most_steps, const Budget& budget) {
  if (stack_is_low()) return on_new_stack([&] { return enumerate_runs(program, most_steps, budget); });
  std::vector<std::vector<std::pair<Value, Rational>>> choices_left;  // By draw. It takes the last.
  std::size_t drawn = 0;
  std::size_t choices = 0;  // Among this run's new draws.
  Rational weight;
  const auto add_draw = [&](Family family, std::span<const Value> parameters) {
    if (choices_left.emplace_back(exact_masses(family, parameters)).size() > 1) ++choices;
    // Each choice leads to another run, which makes all the choices before it again.
    if (choices * choices / 2 > most_steps)
      throw Stopped(StopReason::declined, "there are too many runs to list");
  };
  const Chance chance{[&](Family family, std::span<const Value> parameters, const auto&) {
                        if (drawn == choices_left.size()) add_draw(family, parameters);
                        weight *= choices_left[drawn].back().second;
                        return choices_left[drawn++].back().first;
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
    while (!choices_left.empty() && choices_left.back().size() == 1) choices_left.pop_back();
    if (!choices_left.empty()) choices_left.back().pop_back();
  } while (!choices_left.empty());
  if (total == 0) throw NoPositiveRun(program);
  for (auto& entry : table) entry.second /= total;
  return table;
}

}  // namespace bayesat::program
