// A joint probability: one product, then one with a barren vertex, then a sum of products.
#include <fmt/core.h>

#include "bayesat/teaching/exercise/kind.hpp"
#include "bayesat/teaching/exercise/paper_network.hpp"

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

}  // namespace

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

}  // namespace bayesat::teaching
