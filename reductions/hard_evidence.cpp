#include "bayesat/reductions/hard_evidence.hpp"

#include <algorithm>

#include "bayesat/base/error.hpp"
#include "bayesat/reductions/gate_builder.hpp"

namespace bayesat::reductions {

Rational harden_evidence(NetworkInstance& instance) {
  Evidence& evidence = instance.question.evidence;
  FreshNames names(instance.network, "likelihood");
  Rational scale = 1;
  for (const Likelihood& likelihood : evidence.likelihoods) {
    const Rational largest = std::max(Rational(1), std::ranges::max(likelihood.weights));
    std::vector<Rational> entries;
    for (const Rational& weight : likelihood.weights)
      entries.insert(entries.end(), {largest - weight, weight});
    const Vertex child = instance.network.add(
        {names.next(), boolean_states(), {likelihood.vertex}, share(Table::from_rows(2, entries))});
    evidence.findings.push_back({child, true_state});
    scale *= largest;
  }
  evidence.likelihoods.clear();
  return scale;
}

const Threshold& required_threshold(const Question& question) {
  if (!question.threshold) throw InputError("the question needs a threshold");
  return *question.threshold;
}

}  // namespace bayesat::reductions
