#include <fmt/core.h>

#include "bayesat/commands/command.hpp"
#include "bayesat/commands/explain_option.hpp"
#include "bayesat/commands/formulas/count_options.hpp"
#include "bayesat/commands/formulas/formula_input.hpp"
#include "bayesat/commands/formulas/proof_modes.hpp"
#include "bayesat/commands/formulas/variable_input.hpp"
#include "bayesat/commands/numbers.hpp"
#include "bayesat/number/decimal.hpp"
#include "bayesat/questions/circuits.hpp"
#include "bayesat/teaching/explain/counting.hpp"

namespace bayesat::commands {
namespace {

Json majsat_json(const questions::MajsatAnswer& answer, const Rational& threshold) {
  const DecimalBounds decimals = rounded_outward(answer.fraction, threshold);
  return Json::Object{{"majority", answer.majority},
                      {"lower", decimals.lower},
                      {"upper", decimals.upper},
                      {"exact", answer.fraction.is_exact() ? Json(answer.fraction.lower) : Json()},
                      {"threshold", threshold}};
}

std::string majsat_verdict(const questions::MajsatAnswer& answer, const Rational& threshold) {
  if (!answer.majority) return fmt::format("open: the bounds do not yet clear {}", shortened(threshold));
  const bool tie = answer.fraction.is_exact() && answer.fraction.lower == threshold;
  return fmt::format("{} {} of the assignments satisfy the formula",
                     *answer.majority ? "yes: more than"
                     : tie            ? "no, a tie: exactly"
                                      : "no: at most",
                     shortened(threshold));
}

Report majsat_report(const Call& call, const questions::MajsatAnswer& answer, const Rational& threshold) {
  if (call.wants_json()) return {.json = majsat_json(answer, threshold)};
  return {aligned(
      {{"Fraction", describe(answer.fraction, threshold)}, {"MAJSAT", majsat_verdict(answer, threshold)}})};
}

Report run_majsat(Call& call) {
  call.arguments().exclude(explain_option.name, {chosen_option.name});
  if (call.arguments().has(chosen_option.name)) return decide_e_majsat(call);
  const Rational threshold = call.arguments().probability("threshold").value_or(ratio(1, 2));
  const questions::CountOptions options = read_count_options(call.arguments());
  call.if_stopped(majsat_report(call, {.fraction = {0, 1}}, threshold));
  const FormulaFile& file = load_formula(call);
  const questions::MajsatAnswer answer =
      file.gates() > 0 ? questions::majsat_circuit(*file.typed, threshold, options, call.budget())
                       : questions::majsat(plain_formula(call, file), threshold, options, call.budget());
  Report result = majsat_report(call, answer, threshold);
  if (answer.stopped) return stopped(std::move(result), Stopped(*answer.stopped));
  return explained(call, std::move(result), [&] {
    return teaching::explain_majsat(file.problem.formula, vocabulary_of(file), threshold, answer,
                                    call.budget());
  });
}

}  // namespace

Command majsat_command() {
  return {
      .name = "majsat",
      .operands = "F.cnf",
      .summary = "Decide whether most assignments satisfy a formula",
      .description =
          "Decides whether more than half of all assignments, or more than another fraction, satisfy the "
          "formula. It stops as soon as proved bounds decide the question, often long before the count is "
          "known.",
      .options = {{"threshold", "P", "The fraction to exceed, such as 3/4 or 1e-30 (default: 1/2)"},
                  chosen_option,
                  count_engine_option,
                  without_option(),
                  formula_option,
                  explain_option,
                  ignore_header_option},
      .examples = {"instances/formulas/tie.cnf", "instances/formulas/no.cnf --threshold 0.1"},
      .run = run_majsat,
      .keys = {{"majority lower upper exact threshold"}, {"choice assignment", "over"}},
      .columns = {"majority", "lower", "upper"}};
}

}  // namespace bayesat::commands
