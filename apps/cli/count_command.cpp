// `count`, in the output lines of the Model Counting Competition.
#include <fmt/core.h>

#include "bayesat/cli/command.hpp"
#include "bayesat/cli/count_options.hpp"
#include "bayesat/cli/formula_input.hpp"
#include "bayesat/number/decimal.hpp"

namespace bayesat::cli {
namespace {

Json::Object statistics_of(const search::Statistics& statistics) {
  return {{"open_variables", statistics.variables},
          {"open_clauses", statistics.clauses},
          {"width", statistics.width},
          {"decisions", statistics.decisions},
          {"conflicts", statistics.conflicts},
          {"components", statistics.components},
          {"cache_hits", statistics.cache_hits},
          {"cache_evictions", statistics.cache_evictions},
          {"truth_tables", statistics.truth_tables},
          {"delegated", statistics.delegated}};
}

std::string solved_lines(const CountingProblem& problem, const questions::CountAnswer& answer) {
  const Rational& count = answer.value();
  const std::string exact =
      problem.weights ? fmt::format("frac {}/{}", count.get_num().get_str(), count.get_den().get_str())
                      : "int " + count.get_str();
  return fmt::format("s {}\nc s type {}\nc s {}log10-estimate {}\nc s exact arb {}\n",
                     *answer.satisfiable ? "SATISFIABLE" : "UNSATISFIABLE", competition_type(problem),
                     count < 0 ? "neg" : "", log10_text(count), exact);
}

Report report(const Call& call, const CountingProblem& problem, const questions::CountAnswer& answer) {
  const Bounds& bounds = answer.bounds;
  const bool with_statistics = call.arguments().has("statistics");
  Report result;
  if (call.wants_json()) {
    result.json.add("count", answer.stopped ? Json() : bounds.lower);
    if (answer.stopped) result.json.add("lower", bounds.lower).add("upper", bounds.upper);
    result.json.add("type", competition_type(problem)).add("satisfiable", answer.satisfiable);
    result.json.add("engine", name(answer.engine));
    if (with_statistics) result.json.add("statistics", statistics_of(answer.statistics));
    return result;
  }
  if (with_statistics) {
    for (const auto& [key, value] : statistics_of(answer.statistics)) {
      result.text += fmt::format("c o {} {}\n", key, value.dump());
    }
  }
  result.text += !answer.stopped
                     ? solved_lines(problem, answer)
                     : fmt::format("s UNKNOWN\nc s type {}\nc o lower bound {}\nc o upper bound {}\n",
                                   competition_type(problem), bounds.lower.get_str(), bounds.upper.get_str());
  return result;
}

Report run(Call& call) {
  const questions::CountOptions options = read_count_options(call.arguments());
  call.if_stopped({"s UNKNOWN\n", Json::Object{{"count", nullptr}}});
  const CountingProblem& problem = load_formula(call).problem;
  const questions::CountAnswer answer = questions::count(problem, options, call.budget());
  Report result = report(call, problem, answer);
  return answer.stopped ? stopped(std::move(result), Stopped(*answer.stopped)) : result;
}

}  // namespace

Command count_command() {
  return {
      .name = "count",
      .operands = "F.cnf",
      .summary = "Count a formula's models: plain, weighted or projected",
      .description =
          "Counts exactly, and prints the Model Counting Competition's output lines. The file's "
          "'c t', 'c p weight' and 'c p show' lines choose the problem. A stopped count prints the bounds "
          "proved so far.",
      .options = {count_engine_option,
                  without_option(),
                  {"statistics", "", "Also report what the search took"},
                  ignore_header_option},
      .examples = {"instances/formulas/yes.cnf", "hard.cnf.xz --time-limit 60 --json"},
      .run = run};
}

}  // namespace bayesat::cli
