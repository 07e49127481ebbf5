#include "bayesat/questions/majsat.hpp"

namespace bayesat::questions {

MajsatAnswer majsat(const Formula& formula, const Rational& threshold, const CountOptions& options,
                    const Budget& budget) {
  CountOptions until_decided = options;
  until_decided.search.threshold = threshold << formula.variables;
  return majority_of(count(CountingProblem{formula}, until_decided, budget), formula.variables, threshold);
}

MajsatAnswer majority_of(const CountAnswer& counted, std::uint32_t variables, const Rational& threshold) {
  MajsatAnswer answer{.engine = counted.engine, .statistics = counted.statistics};
  answer.fraction = {counted.bounds.lower >> variables, counted.bounds.upper >> variables};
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
