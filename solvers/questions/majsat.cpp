#include "bayesat/questions/majsat.hpp"

namespace bayesat::questions {

MajsatAnswer majsat(const Formula& formula, const Rational& threshold, const CountOptions& options,
                    const Budget& budget) {
  CountOptions until_decided = options;
  until_decided.search.threshold = threshold << formula.variables;
  const CountAnswer counted = count(CountingProblem{formula}, until_decided, budget);

  MajsatAnswer answer{.engine = counted.engine, .statistics = counted.statistics};
  answer.fraction = {counted.bounds.lower >> formula.variables, counted.bounds.upper >> formula.variables};
  if (answer.fraction.lower > threshold) {
    answer.majority = true;
  } else if (answer.fraction.upper <= threshold) {
    answer.majority = false;
  } else {
    answer.stopped = counted.stopped;
  }
  return answer;
}

}  // namespace bayesat::questions
