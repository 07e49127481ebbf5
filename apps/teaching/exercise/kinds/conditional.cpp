// A conditional probability against the direction of the edges, so that Bayes' rule is needed.
#include <fmt/core.h>

#include "bayesat/teaching/exercise/kind.hpp"
#include "bayesat/teaching/exercise/paper_network.hpp"

namespace bayesat::teaching {
namespace {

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

}  // namespace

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

}  // namespace bayesat::teaching
