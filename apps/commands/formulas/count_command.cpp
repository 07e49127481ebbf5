// `count`, in the output lines of the Model Counting Competition.
#include <fmt/core.h>

#include "bayesat/commands/command.hpp"
#include "bayesat/commands/explain_option.hpp"
#include "bayesat/commands/formulas/count_options.hpp"
#include "bayesat/commands/formulas/formula_input.hpp"
#include "bayesat/commands/formulas/proof_modes.hpp"
#include "bayesat/commands/numbers.hpp"
#include "bayesat/lecture/count_by_majsat.hpp"
#include "bayesat/number/decimal.hpp"
#include "bayesat/questions/circuits.hpp"
#include "bayesat/teaching/explain/counting.hpp"

namespace bayesat::commands {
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

Report count_report(const Call& call, const CountingProblem& problem, const questions::CountAnswer& answer) {
  const Bounds& bounds = answer.bounds;
  const bool with_statistics = call.arguments().has("statistics");
  Report result;
  if (call.wants_json()) {
    const auto number = [&](const Rational& value) { return problem.weights ? value : count_json(value); };
    result.json.add("count", answer.stopped ? Json() : number(bounds.lower));
    if (answer.stopped) result.json.add("lower", number(bounds.lower)).add("upper", number(bounds.upper));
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

Report report_by_majsat(Call& call, const FormulaFile& file, const questions::CountOptions& options) {
  call.arguments().exclude(by_majsat_option.name, {"statistics", explain_option.name});
  if (const auto extras = beyond_plain(file.problem)) {
    call.arguments().refuse("--by-majsat finds plain counts, and this file has {}", *extras);
  }
  std::string asked;
  const auto note = [&](const Integer& bound, bool more) {
    asked += fmt::format("c o more than {} models? MAJSAT says {}\n", shortened(bound), more ? "yes" : "no");
  };
  const lecture::MajsatCount found =
      lecture::count_by_majsat(plain_circuit(call, file), options, call.budget(), note);
  const auto satisfiable = found.stopped ? std::nullopt : std::optional(found.models.lower > 0);
  Report result =
      count_report(call, file.problem, {{found.models, satisfiable, found.stopped}, options.engine});
  result.text.insert(0, asked);
  result.json.add("questions", found.questions);
  return found.stopped ? stopped(std::move(result), Stopped(*found.stopped)) : result;
}

Report run_count(Call& call) {
  const questions::CountOptions options = read_count_options(call.arguments());
  call.if_stopped({"s UNKNOWN\n"});
  const FormulaFile& file = load_formula(call);
  if (call.arguments().has(by_majsat_option.name)) return report_by_majsat(call, file, options);
  const questions::CountAnswer answer = file.gates() > 0
                                            ? questions::count_circuit(*file.typed, options, call.budget())
                                            : questions::count(file.problem, options, call.budget());
  Report result = count_report(call, file.problem, answer);
  if (answer.stopped) return stopped(std::move(result), Stopped(*answer.stopped));
  return explained(
      call, std::move(result),
      [&] { return teaching::explain_count(file.problem, vocabulary_of(file), answer, call.budget()); },
      "c o ");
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
                  by_majsat_option,
                  formula_option,
                  explain_option,
                  ignore_header_option},
      .examples = {"instances/formulas/yes.cnf", "hard.cnf.xz --time-limit 60 --json"},
      .run = run_count,
      .keys = {{"count lower upper type satisfiable engine"},
               {"statistics", "statistics"},
               {"questions", "by-majsat"}},
      .columns = {"type", "count"}};
}

}  // namespace bayesat::commands
