// The exercises that ask for a probability in a small network.
#include <fmt/core.h>

#include <array>

#include "bayesat/reductions/steps.hpp"
#include "bayesat/teaching/exercise/paper_network.hpp"
#include "bayesat/teaching/exercise/sheet.hpp"

namespace bayesat::teaching {
namespace {

/// What comes out when each entry is read as printed, though the state asked for is 0.
Rational without_complements(PaperQuestion question) {
  for (const Finding& finding : question.evidence) {
    if (finding.state == true_state) continue;
    SharedRule& rule = question.network.nodes[index(finding.vertex)].rule;
    const Naturals& weights = std::get<Table>(*rule).weights;
    Table swapped{2};
    for (std::size_t i = 0; i < weights.size(); ++i) swapped.weights.push_back(weights[i ^ 1]);
    rule = share(std::move(swapped));
  }
  return question.probability(question.evidence);
}

std::vector<Misconception> joint_misconceptions(const PaperQuestion& question) {
  Rational marginals = 1;
  for (const Finding& finding : question.evidence) marginals *= question.probability({finding});
  std::vector<std::string> single_terms;
  single_terms.reserve(question.terms.size());
  for (const Rational& term : question.terms) single_terms.push_back(entry_text(term));
  return {
      {"missed-complement",
       "The tables give the probability of state 1. For state 0, take the complement.",
       {entry_text(without_complements(question))}},
      {"missed-term",
       "This is one term of the sum. Add a term for each state of the ancestor that is not named.",
       single_terms},
      {"assumed-independence",
       "You multiplied the marginals, as if the variables were independent. Each factor is conditional on "
       "the vertex's parents.",
       {entry_text(marginals)}}};
}

std::vector<Misconception> conditional_misconceptions(const PaperQuestion& question) {
  const Rational prior = question.probability(question.query);
  const std::string query = question.text(question.query), evidence = question.text(question.evidence);
  return {{"not-normalised",
           fmt::format("This is the joint probability. Divide it by Pr({}).", evidence),
           {entry_text(question.of_both)}},
          {"reversed-condition",
           fmt::format("This is Pr({} | {}): query and evidence have changed places.", evidence, query),
           {entry_text(question.of_both / prior)}},
          {"ignored-evidence",
           fmt::format("This is the prior Pr({}). Evidence on a descendant changes it.", query),
           {entry_text(prior)}},
          {"other-state",
           "This is the probability of the query's other state.",
           {entry_text(1 - question.answer())}}};
}

/// One unit in the value's last place, so that a tie looks like any other threshold.
Rational last_place(const Rational& value) {
  const std::string text = entry_text(value);
  const std::size_t point = text.find('.');
  return ratio(1, point == std::string::npos ? value.get_den() : power_of_ten(text.size() - point - 1));
}

Misconception threshold_misconception(const PaperQuestion& question, const Rational& threshold) {
  const bool above = question.answer() > threshold;
  if (question.answer() == threshold) {
    return {"or-equal",
            "The probability equals the threshold. The question asks for >, not ≥, so a tie is a no.",
            {"yes"}};
  }
  if (above && !question.query.empty()) {
    return {"not-normalised",
            "Divide by the probability of the evidence before you compare, and do not round.",
            {"no"}};
  }
  return {
      "inexact-comparison",
      "The probability is close to the threshold, but not equal to it. Compute it exactly, without rounding.",
      {yes_or_no(!above)}};
}

/// The probability of accepting after each kind of outcome.
struct Chances {
  Rational with_query, without_query, without_evidence;
};

Chances chances_for(const PaperQuestion& question, const Rational& threshold) {
  using namespace reductions;
  const Reduced reduced = ti_to_sti(
      {Problem::ti,
       NetworkInstance{question.network, {question.query, {question.evidence, {}}, Threshold{threshold}}}});
  const auto& machine = std::get<NetworkInstance>(reduced.target.body);
  const auto chance = [&](State evidence, State query) {
    return machine.network.probability(machine.question.evidence.findings[0].vertex, true_state,
                                       std::array{evidence, query});
  };
  return {chance(true_state, true_state), chance(true_state, false_state), chance(false_state, false_state)};
}

/// Thresholds whose chances are short decimals.
Rational random_threshold(Random& random, unsigned level) {
  const Rational above_half = random.coin() ? ratio(4, 5) : ratio(5, 8);
  return by_level<Rational>(level, ratio(1, 2), above_half, 1 - above_half);
}

Document machine_statement(const PaperQuestion& question, const Rational& threshold) {
  Document document = question.statement(fmt::format(
      "A randomised machine is to decide whether ${} > p$, for $p = {}$. It draws one outcome of the "
      "network, and then accepts with this probability:",
      question.asked(), entry_text(threshold)));
  const std::string query = question.text(question.query), evidence = question.text(question.evidence);
  document.emplace_back(
      Grid{{"the outcome has", "probability of accepting"},
           {{fmt::format("${}$ and ${}$", evidence, query), "$min(1, 1/(2p))$"},
            {fmt::format("${}$ but not ${}$", evidence, query), "$max(0, (1 − 2p)/(2 − 2p))$"},
            {"anything else", "$1/2$"}}});
  document.emplace_back(Paragraph{"With what probability does the machine accept?"});
  return document;
}

}  // namespace

/// A joint probability: one product, then one with a barren vertex, then a sum of products.
Exercise joint_exercise(Random& random, unsigned level) {
  const PaperQuestion question = random_question(
      random, by_level<QuestionSize>(level, {{3, 2}, 0, 3, 0}, {{5, 5}, 0, 4, 0}, {{5, 5}, 0, 3, 1}));
  return {
      question.model(), question.statement(fmt::format("Compute ${}$.", question.asked())),
      "Give the exact value, as a decimal or a fraction.",
      Answers{
          {.form = Form::number,
           .right = {entry_text(question.answer())},
           .misconceptions = joint_misconceptions(question),
           .otherwise = "Not right. Check that each factor comes from the row for its parents' states."},
          {"For a set of vertices that is closed under parents, the joint probability is the product of one "
           "entry from each of their tables.",
           by_level<const char*>(level, "The tables give state 1. State 0 has the rest of the probability.",
                                 "A vertex that is no ancestor of the named ones plays no part.",
                                 "One ancestor is not named. Add the products for its two states.")},
          question.working}};
}

/// A conditional probability against the direction of the edges, so that Bayes' rule is needed.
Exercise conditional_exercise(Random& random, unsigned level) {
  const PaperQuestion question = random_question(
      random, by_level<QuestionSize>(level, {{3, 2}, 1, 1, 0}, {{4, 3}, 1, 1, 1}, {{5, 5}, 1, 2, 1}));
  Document solution = question.working;
  solution.emplace_back(
      Display{fmt::format("${} = {} / {} = {}$", question.asked(), entry_text(question.of_both),
                          entry_text(question.of_evidence), with_rounding(question.answer()))});
  return {question.model(), question.statement(fmt::format("Compute ${}$.", question.asked())),
          "Give a fraction, or a decimal with at least three significant digits.",
          Answers{{.form = Form::number,
                   .may_round = true,
                   .right = {entry_text(question.answer())},
                   .misconceptions = conditional_misconceptions(question),
                   .otherwise = "Not right. Check the numerator and the denominator separately."},
                  {fmt::format("${0} = Pr({1}, {2}) / Pr({2})$.", question.asked(),
                               question.text(question.query), question.text(question.evidence)),
                   fmt::format("The denominator is a sum of {} products. Half of them make up the numerator.",
                               question.terms.size())},
                  std::move(solution)}};
}

/// STI and TI with a close threshold. Half are above it, a quarter below, and a quarter are ties.
Exercise threshold_exercise(Random& random, unsigned level) {
  const int side = std::array{1, 1, 0, -1}[random.below(4U)];
  PaperQuestion question;
  Rational threshold;
  do {
    question = random_question(
        random, by_level<QuestionSize>(level, {{3, 2}, 0, 2, 1}, {{4, 4}, 0, 2, 2}, {{4, 4}, 1, 2, 1}));
    threshold = question.answer() - side * last_place(question.answer());
  } while (sgn(threshold) <= 0 || threshold >= 1);
  const std::string bar = entry_text(threshold);
  Document solution = question.working;
  solution.emplace_back(Paragraph{fmt::format("${} = {}$ is {} the threshold ${}$. {}", question.asked(),
                                              entry_text(question.answer()),
                                              side > 0   ? "above"
                                              : side < 0 ? "below"
                                                         : "exactly",
                                              bar,
                                              side > 0   ? "The answer is yes."
                                              : side < 0 ? "The answer is no."
                                                         : "A tie is not greater, so the answer is no.")});
  return {question.model().add("threshold", threshold),
          question.statement(fmt::format("Decide this instance of {}: is ${} > {}$?",
                                         question.query.empty() ? "STI" : "TI", question.asked(), bar)),
          "Answer `yes` or `no`.",
          Answers{{.right = {yes_or_no(side > 0)},
                   .misconceptions = {threshold_misconception(question, threshold)}},
                  {fmt::format("$Pr({})$ is a sum of {} products.", question.text(question.evidence),
                               question.terms.size()),
                   "Do not round: the threshold is close. And mind that the comparison is strict."},
                  std::move(solution)}};
}

/// The machine that puts TI in PP. Its chances come from the reduction itself: the table of its last vertex.
Exercise membership_exercise(Random& random, unsigned level) {
  const PaperQuestion question = random_question(
      random, by_level<QuestionSize>(level, {{3, 2}, 1, 1, 0}, {{3, 2}, 1, 2, 0}, {{4, 3}, 1, 1, 1}));
  const Rational threshold = random_threshold(random, level);
  const Chances chances = chances_for(question, threshold);
  const Rational only_evidence = question.of_evidence - question.of_both, neither = 1 - question.of_evidence;
  const Rational with_evidence =
      question.of_both * chances.with_query + only_evidence * chances.without_query;
  const Rational acceptance = with_evidence + neither * chances.without_evidence;

  Document solution = question.working;
  solution.emplace_back(
      Paragraph{"Weigh the machine's chance in each of the three cases by that case's probability:"});
  solution.emplace_back(Display{fmt::format(
      "${} · {} + {} · {} + {} · {} = {}$", entry_text(question.of_both), entry_text(chances.with_query),
      entry_text(only_evidence), entry_text(chances.without_query), entry_text(neither),
      entry_text(chances.without_evidence), entry_text(acceptance))});
  solution.emplace_back(Paragraph{fmt::format("This is {0}above $1/2$, just as ${1} = {2}$ is {0}above $p$.",
                                              acceptance > ratio(1, 2) ? "" : "not ", question.asked(),
                                              with_rounding(question.answer()))});
  Key key{.form = Form::number,
          .right = {entry_text(acceptance)},
          .misconceptions =
              {{"missed-coin",
                "You left out the outcomes without the evidence, on which the machine tosses a coin.",
                {entry_text(with_evidence)}},
               {"conditioned",
                "You conditioned on the evidence. The machine cannot: it draws from the whole "
                "distribution, so the cases have their joint probabilities.",
                {entry_text(with_evidence / question.of_evidence), entry_text(question.answer())}},
               {"ignored-threshold",
                "These are the chances for p = 1/2. Put this exercise's p into the table.",
                {entry_text(question.of_both + neither / 2)}}},
          .otherwise = "Not right. Check that the probabilities of your three cases add up to 1."};
  return {
      question.model().add("threshold", threshold), machine_statement(question, threshold),
      "Give the exact value, as a decimal or a fraction.",
      Answers{
          std::move(key),
          {"Find the probability of each of the three cases. They are joint probabilities, and add up to 1.",
           fmt::format("For this $p$, the machine accepts in the three cases with ${}$, ${}$ and $1/2$.",
                       entry_text(chances.with_query), entry_text(chances.without_query))},
          std::move(solution)}};
}

}  // namespace bayesat::teaching
