#include <fmt/core.h>

#include "bayesat/cli/count_options.hpp"
#include "bayesat/cli/formula_input.hpp"
#include "bayesat/cli/numbers.hpp"
#include "bayesat/cli/proof_modes.hpp"
#include "bayesat/cli/variable_input.hpp"
#include "bayesat/number/decimal.hpp"
#include "bayesat/questions/best_choice.hpp"

namespace bayesat::cli {

Report decide_e_majsat(Call& call) {
  const Arguments& arguments = call.arguments();
  arguments.exclude(chosen_option.name, {count_engine_option.name});
  const Rational threshold = arguments.probability("threshold").value_or(ratio(1, 2));
  const search::Options options = read_count_options(arguments).search;
  call.if_stopped(
      {.json = Json::Object{
           {"majority", nullptr}, {"lower", Json::Decimal{"0"}}, {"upper", Json::Decimal{"1e0"}}}});
  const Circuit circuit = plain_circuit(call, load_formula(call));
  const std::vector<Variable> chosen = read_chosen(arguments, circuit);
  const questions::BestChoice best = questions::best_choice(circuit, chosen, options, call.budget());

  const Rational fraction = Rational(best.models) >> (circuit.inputs() - chosen.size());
  const bool majority = fraction > threshold;
  const DecimalBounds decimals = rounded_outward({fraction, fraction}, threshold);
  const std::string verdict =
      fmt::format("{} more than {} of the other variables' assignments satisfy the formula",
                  majority ? "yes: under this choice," : "no: under no choice do", shortened(threshold));
  return {aligned({{"Best choice", spelled(best.choice, circuit.vocabulary)},
                   {"Fraction", with_decimal(fraction)},
                   {"E-MAJSAT", verdict}}),
          Json::Object{{"majority", majority},
                       {"lower", decimals.lower},
                       {"upper", decimals.upper},
                       {"exact", fraction},
                       {"threshold", threshold},
                       {"choice", signed_literals(best.choice)},
                       {"assignment", named_values(best.choice, circuit.vocabulary)}}};
}

}  // namespace bayesat::cli
