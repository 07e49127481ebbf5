// Every run in turn, like an odometer whose wheels are the draws in the order of demand.
#include "bayesat/program/deep.hpp"
#include "bayesat/program/distribution.hpp"
#include "bayesat/program/interpreter.hpp"

namespace bayesat::program {

ExactTable enumerate_runs(const Program& program, std::size_t most_steps, const Budget& budget) {
  if (stack_is_low()) return on_new_stack([&] { return enumerate_runs(program, most_steps, budget); });
  std::vector<std::vector<std::pair<Value, Rational>>> wheels;  // Each stands at its last entry.
  std::size_t drawn = 0;
  Rational weight;
  const Chance chance{[&](Family family, std::span<const Value> parameters, const auto&) {
                        if (drawn == wheels.size()) wheels.push_back(exact_masses(family, parameters));
                        weight *= wheels[drawn].back().second;
                        return wheels[drawn++].back().first;
                      },
                      [&](Family family, std::span<const Value> parameters, Value target) {
                        return (weight *= exact_mass(family, parameters, target)) > 0;
                      }};
  NumberPool pool;
  ExactTable table;
  Rational total;
  std::size_t steps = 0;
  do {
    budget.check();
    drawn = 0;
    weight = 1;
    const Interpreted run = interpret(program, chance, pool, most_steps - steps, budget);
    steps += run.steps;
    if (run.result) {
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
