// The membership machine, as a network. It draws an outcome, and tosses a fair coin unless the outcome has e.
// With e it leans towards yes on q, and towards no otherwise, in the proportion (1 - p) : p. The two leanings
// cancel exactly when Pr(q given e) = p.
#include <algorithm>

#include "bayesat/reductions/gate_builder.hpp"
#include "bayesat/reductions/hard_evidence.hpp"
#include "bayesat/reductions/steps.hpp"

namespace bayesat::reductions {
namespace {

/// A vertex that is true when all the findings hold. Each has an indicator, as two may share a vertex.
Vertex conjunction(Network& network, const Findings& findings, const std::string& name) {
  GateBuilder builder(network);
  FreshNames names(network, "finding");
  Findings indicators;
  for (const Finding& finding : findings) {
    indicators.push_back({builder.gate(Gate::Kind::all, {&finding, 1}, names.next()), true_state});
  }
  return builder.tree(Gate::Kind::all, indicators, {.balanced = true}, unused_stem(network, name));
}

/// Over (e, q).
Table acceptance(const Rational& threshold, const Rational& stretch) {
  const Rational half(1, 2);
  const Rational with_query = half + (1 - threshold) / stretch;
  const Rational without_query = half - threshold / stretch;
  return Table::from_rows(2, std::vector<Rational>{half, half, half, half, 1 - without_query, without_query,
                                                   1 - with_query, with_query});
}

}  // namespace

Reduced ti_to_sti(Instance source) {
  auto& instance = std::get<NetworkInstance>(source.body);
  Network& network = instance.network;
  const Threshold threshold = required_threshold(instance.question);
  const auto own = keep_first(network.size());
  const Rational scale = harden_evidence(instance);
  const Vertex evidence = conjunction(network, instance.question.evidence.findings, "evidence");
  const Vertex query = conjunction(network, instance.question.query, "query");
  const Rational stretch = 2 * std::max(threshold.value, Rational(1 - threshold.value));
  const Vertex accept = network.add({unused_stem(network, "accept"),
                                     boolean_states(),
                                     {evidence, query},
                                     share(acceptance(threshold.value, stretch))});
  instance.question = {.evidence = {{{accept, true_state}}, {}},
                       .threshold = Threshold{Rational(1, 2), threshold.or_equal}};
  source.problem = Problem::sti;
  const auto witness = [=](const Witness& run) {
    return run[index(evidence)] == true_state && run[index(query)] == true_state ? own(run) : std::nullopt;
  };
  return {std::move(source), {scale * stretch, -scale * stretch / 2, witness}};
}

}  // namespace bayesat::reductions
