// STI is TI with nothing given, so TI is PP-hard too.
#include <utility>

#include "bayesat/reductions/hard_evidence.hpp"
#include "bayesat/reductions/steps.hpp"

namespace bayesat::reductions {

Reduced sti_to_ti(Instance source) {
  auto& instance = std::get<NetworkInstance>(source.body);
  Question& question = instance.question;
  const Rational threshold = required_threshold(question).value;
  const auto own = keep_first(instance.network.size());
  const Rational scale = harden_evidence(instance);
  question.threshold->value /= scale;
  question.query = std::exchange(question.evidence.findings, {});
  source.problem = Problem::ti;
  return {std::move(source), {scale, threshold, own}};
}

}  // namespace bayesat::reductions
