// STI and TI with a close threshold. Half are above it, a quarter below, and a quarter are ties.
#include <fmt/core.h>

#include <array>

#include "bayesat/teaching/exercise/kind.hpp"
#include "bayesat/teaching/exercise/paper_network.hpp"

namespace bayesat::teaching {
namespace {

/// One unit in the value's last place, so that a tie looks like any other threshold.
Rational last_place(const Rational& value) {
  const std::string text = entry_text(value);
  const std::size_t point = text.find('.');
  return ratio(1, point == std::string::npos ? value.get_den() : power_of_ten(text.size() - point - 1));
}

Misconception misconception(const PaperQuestion& question, const Rational& threshold) {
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

}  // namespace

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
          Answers{{.right = {yes_or_no(side > 0)}, .misconceptions = {misconception(question, threshold)}},
                  {fmt::format("$Pr({})$ is a sum of {} products.", question.text(question.evidence),
                               question.terms.size()),
                   "Do not round: the threshold is close. And mind that the comparison is strict."},
                  std::move(solution)}};
}

}  // namespace bayesat::teaching
