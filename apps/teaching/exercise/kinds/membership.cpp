// The machine that puts TI in PP. Its chances come from the reduction itself: the table of its last vertex.
#include <fmt/core.h>

#include <array>

#include "bayesat/reductions/steps.hpp"
#include "bayesat/teaching/exercise/kind.hpp"
#include "bayesat/teaching/exercise/paper_network.hpp"

namespace bayesat::teaching {
namespace {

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

Document statement(const PaperQuestion& question, const Rational& threshold) {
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
      question.model().add("threshold", threshold), statement(question, threshold),
      "Give the exact value, as a decimal or a fraction.",
      Answers{
          std::move(key),
          {"Find the probability of each of the three cases. They are joint probabilities, and add up to 1.",
           fmt::format("For this $p$, the machine accepts in the three cases with ${}$, ${}$ and $1/2$.",
                       entry_text(chances.with_query), entry_text(chances.without_query))},
          std::move(solution)}};
}

}  // namespace bayesat::teaching
