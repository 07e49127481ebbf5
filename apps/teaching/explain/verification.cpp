#include "bayesat/teaching/explain/verification.hpp"

#include <fmt/core.h>

#include "bayesat/number/decimal.hpp"
#include "bayesat/questions/cooper.hpp"
#include "bayesat/teaching/draw/diagrams.hpp"
#include "bayesat/teaching/draw/layers.hpp"
#include "bayesat/teaching/escape.hpp"
#include "bayesat/teaching/explain/counting.hpp"
#include "bayesat/teaching/explain/inference.hpp"
#include "bayesat/teaching/explain/models.hpp"
#include "bayesat/teaching/explain/reduction.hpp"
#include "bayesat/teaching/notation.hpp"

namespace bayesat::teaching {
namespace {

using questions::Verification;

constexpr std::string_view report_style = R"(
body { font: 16px/1.5 Helvetica, Arial, sans-serif; color: #1c2430; background: #fff; max-width: 60rem;
       margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.6rem } h2 { font-size: 1.25rem; margin-top: 2rem } h3 { font-size: 1rem; margin: 1.2rem 0 .3rem }
p { margin: .25rem 0; white-space: pre-wrap } li::marker { font-weight: bold }
.verdict { padding: .7rem 1rem; border-left: 4px solid #2260b4; background: #e9f1fd }
.failed { border-color: #bf2a22; background: #fde4e2 }
figure { margin: 1rem 0; text-align: center } svg { max-width: 100%; height: auto }
table { border-collapse: collapse; margin: .3rem 0 .6rem 1.5rem; font-size: .9rem }
th, td { padding: .05rem .8rem; text-align: center } th { font-weight: normal; border-bottom: 1px solid #c5ccd6 }
)";

std::optional<reductions::CooperNetwork> small_network(const Verified& verified, const Budget& budget) {
  if (!is_small(verified.formula)) return std::nullopt;
  return questions::cooper_network(verified.formula,
                                   {.shape = verified.shape, .vocabulary = &verified.vocabulary}, budget);
}

Section inference_summary(const Verification& check) {
  Section section{"Find Pr(formula=true)"};
  const questions::Statistics& work = check.inference;
  if (check.checked_by == questions::CheckedBy::inference) {
    section.say(fmt::format("Following the zeros in the tables leaves {} open, and {}.",
                            counted(work["open_variables"], "vertex", "vertices"),
                            counted(work["open_factors"], "factor")));
    section.say(fmt::format("The network engine conditioned {}, and ran variable elimination {}.",
                            counted(work["branches"], "time"), counted(work["eliminations"], "time")));
  } else {
    section.say("Inference on the network had not ended when the following check did.");
    section.say(
        "The search wrote down its steps, as a certificate. A checker, which shares no code with it, "
        "replayed them against the formula and did all the arithmetic itself.");
    section.say(
        "The network was compared with the formula gate by gate: each root must be a fair coin, each clause "
        "must have a vertex that is the OR of exactly its literals, and the output must be the AND of "
        "exactly those vertices.");
  }
  if (check.objection) {
    section.say(fmt::format("That check failed, since {}.", *check.objection));
    return section;
  }
  section.say(
      fmt::format("Pr(formula=true) = {}, by {}.", shortened(*check.probability), inference_method(check)));
  return section;
}

std::string verdict_text(const Verification& check) {
  if (check.objection) return "The check failed, so nothing is proved.";
  if (!check.agree()) return "The engines disagree, so nothing is proved.";
  const Rational margin = check.margin();
  return fmt::format("Pr(formula=true) = {}{}, so the answer to STI, and to MAJSAT, is {}.",
                     shortened(*check.probability),
                     margin > 0   ? " > 1/2"
                     : margin < 0 ? " < 1/2"
                                  : " is a tie",
                     margin > 0 ? "yes" : "no");
}

Section comparison(const Verification& check) {
  Section section{"Compare the two"};
  if (check.probability) {
    section.say(
        fmt::format("Pr(formula=true) · 2^{} = {}, and the count is {}.", bit_length(check.assignments) - 1,
                    shortened(*check.probability * check.assignments), shortened(check.models.lower)));
  }
  section.say(verdict_text(check));
  return section;
}

Section how_to_check_again(const std::vector<std::string>& commands) {
  Section section{"Check it again"};
  section.say(
      "The small program bayesat-check confirms the count from a certificate, without trusting bayesat:");
  for (const std::string& command : commands) section.say(command);
  return section;
}

Explanation steps_of_proof(const Verified& verified, const Budget& budget) {
  const auto& [formula, vocabulary, shape, check, commands] = verified;
  Section question{"MAJSAT: do more than half of the assignments satisfy the formula?"};
  write_out(question, formula, vocabulary);
  Section reduction{"Reduce it to STI, by Cooper's network"};
  reduction.say(std::string(
      argument_for(*reductions::find_route(reductions::Problem::majsat, reductions::Problem::sti)->front())));
  const auto cooper = small_network(verified, budget);
  if (!cooper) {
    reduction.say(fmt::format("The network has {} vertices and {} edges.", check.vertices, check.edges));
    Section count{"Count the models",
                  {{"Search on the formula finds " + shortened(check.models.lower) + "."}}};
    return {question, reduction, inference_summary(check), count, comparison(check)};
  }
  write_out(reduction, cooper->network);
  ExplainedProbability inference = explain_probability(cooper->network, cooper->evidence(), budget);
  inference.section.say(
      fmt::format("These steps were worked out for the reader. The check itself found the probability by {}.",
                  inference_method(check)));
  const bool shows_inference = inference.value && check.checked_by == questions::CheckedBy::inference;
  return {question, reduction, shows_inference ? inference.section : inference_summary(check),
          explain_search({to_cnf(formula, vocabulary.gates)}, vocabulary, budget), comparison(check)};
}

}  // namespace

Explanation explain_verification(const Verified& verified, const Budget& budget) {
  Explanation steps = steps_of_proof(verified, budget);
  if (!verified.commands_to_check_again.empty())
    steps.push_back(how_to_check_again(verified.commands_to_check_again));
  return steps;
}

std::string verification_page(const Verified& verified, const std::string& file_name, const Budget& budget) {
  const Verification& check = verified.check;
  Section formula;
  write_out(formula, verified.formula, verified.vocabulary);
  std::string paragraphs;
  for (const Remark& remark : formula.remarks) paragraphs += "<p>" + escape_xml(remark.text) + "</p>";
  if (!is_small(verified.formula))
    paragraphs += "<p>" + escape_xml(formula_text(verified.formula, verified.vocabulary)) + "</p>";
  const auto cooper = small_network(verified, budget);
  const std::string network =
      cooper ? "<figure>" + to_svg(lay_out(gates_diagram(cooper->network))) + "</figure>"
             : fmt::format("<p>With {} vertices and {} edges, it is too large to draw here.</p>",
                           check.vertices, check.edges);
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>MAJSAT by inference: {0}</title>
<style>{1}</style>
<h1>MAJSAT by inference: {0}</h1>
<p class="verdict{2}">{3}</p>
<h2>The formula</h2>
{4}
<h2>Cooper&#39;s network</h2>
{5}
<h2>The proof</h2>
{6}</html>
)",
                     escape_xml(file_name), report_style, check.agree() ? "" : " failed",
                     escape_xml(verdict_text(check)), paragraphs, network,
                     to_html(explain_verification(verified, budget)));
}

}  // namespace bayesat::teaching
