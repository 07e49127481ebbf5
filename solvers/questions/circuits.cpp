#include "bayesat/questions/circuits.hpp"

#include <algorithm>

namespace bayesat::questions {
namespace {

/// Enumerating the CNF would try every value of every gate as well.
search::Result enumerate_inputs(const Circuit& circuit, const Budget& budget) {
  Assignment inputs(circuit.inputs());
  Integer models;
  Integer untried = power_of_two(circuit.inputs());
  for (; untried > 0; --untried) {
    if (const auto reason = budget.stop_reason()) return {{models, models + untried}, std::nullopt, reason};
    models += circuit.satisfied_by(inputs) ? 1 : 0;
    for (auto digit : inputs) {
      digit.flip();
      if (digit) break;
    }
  }
  return {{models, models}, models > 0};
}

}  // namespace

CountAnswer count_circuit(const Circuit& circuit, const CountOptions& options, const Budget& budget) {
  if (options.engine == CountEngine::enumerate) return {enumerate_inputs(circuit, budget), options.engine};
  CountAnswer answer = count(CountingProblem{to_cnf(circuit)}, options, budget);
  answer.bounds.upper = std::min(answer.bounds.upper, Rational(power_of_two(circuit.inputs())));
  return answer;
}

MajsatAnswer majsat_circuit(const Circuit& circuit, const Rational& threshold, const CountOptions& options,
                            const Budget& budget) {
  CountOptions until_decided = options;
  until_decided.search.threshold = threshold << circuit.inputs();
  return majority_of(count_circuit(circuit, until_decided, budget), circuit.inputs(), threshold);
}

}  // namespace bayesat::questions
