// The reductions that start from a question about a network.
#include <algorithm>
#include <memory>
#include <utility>

#include "bayesat/base/error.hpp"
#include "bayesat/reductions/gate_builder.hpp"
#include "bayesat/reductions/network_circuit.hpp"
#include "bayesat/reductions/noisy_max.hpp"
#include "bayesat/reductions/steps.hpp"
#include "bayesat/reductions/weighted_encoding.hpp"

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

Integer common_denominator(const Table& table) {
  Integer common = 1;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const Integer sum = table.row_sum(row);
    for (std::uint32_t state = 0; state < table.states; ++state) {
      common = lcm(common, sum / gcd(sum, table.weights[row * table.states + state]));
    }
  }
  return common;
}

/// Whether the number with these digits, the least significant first, is less than `bound`. One gate for each
/// run of equal digits in the bound.
Signal less_than(CircuitBuilder& builder, const Signals& digits, const Integer& bound) {
  if (bit_length(bound) > digits.size()) return truth;
  const auto is_one = [&](std::size_t place) { return mpz_tstbit(bound.get_mpz_t(), place) != 0; };
  Signal less = ~truth;
  for (std::size_t place = 0; place < digits.size();) {
    const bool ones = is_one(place);
    Signals run{less};
    for (; place < digits.size() && is_one(place) == ones; ++place) run.push_back(~digits[place]);
    less = ones ? builder.any(std::move(run)) : builder.all(std::move(run));
  }
  return less;
}

struct Draws {
  CircuitBuilder builder;
  Signals in_range;
  std::vector<Integer> denominators;

  Signals picks(const Table& table) {
    const Integer denominator = common_denominator(table);
    Signals digits(bit_length(denominator - 1));
    for (Signal& digit : digits) digit = builder.input();
    in_range.push_back(less_than(builder, digits, denominator));
    denominators.push_back(denominator);
    Signals picked;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const Integer sum = table.row_sum(row);
      Integer so_far = 0;
      Signal earlier = ~truth;
      for (std::uint32_t state = 0; state < table.states; ++state) {
        so_far += table.weights[row * table.states + state];
        const Signal up_to_here =
            so_far == sum ? truth : less_than(builder, digits, so_far * denominator / sum);
        picked.push_back(builder.all({up_to_here, ~earlier}));
        earlier = up_to_here;
      }
    }
    return picked;
  }
};

/// The greatest count that does not pass a threshold of `value`, which is not negative.
Integer most_that_fails(const Rational& value, bool or_equal) {
  return Integer(value) - (or_equal && value.get_den() == 1 ? 1 : 0);
}

}  // namespace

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

// STI is TI with nothing given, so TI is PP-hard too.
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

// The membership machine, as a network. It draws an outcome, and tosses a fair coin unless the outcome has e.
// With e it leans towards yes on q, and towards no otherwise, in the proportion (1 - p) : p. The two leanings
// cancel exactly when Pr(q given e) = p.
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

// Membership in PP, with fair coins alone. Each vertex draws a number below its table's common denominator D.
// In every row the states share out those D numbers in proportion, and comparators find whose the drawn one
// is. All draws are equally likely, so Pr(e) is the share of them that lead to e.
Reduced sti_to_count_above(Instance source) {
  auto& instance = std::get<NetworkInstance>(source.body);
  const Threshold threshold = required_threshold(instance.question);
  const auto own = keep_first(instance.network.size());
  const Rational scale = harden_evidence(instance);
  if (auto expanded = expand_noisy_max(instance.network)) instance.network = std::move(*expanded);

  const std::uint32_t vertices = instance.network.size();
  const auto draws = std::make_shared<Draws>();
  const auto encoded = std::make_shared<NetworkCircuit>(vertices);
  const Signal evidence =
      encoded->encode(draws->builder, instance.network, instance.question.evidence.findings,
                      [&](Vertex, const Table& table) { return draws->picks(table); });
  const Signal output = draws->builder.all({draws->builder.all(draws->in_range), evidence});
  const Rational per_model = scale / product(draws->denominators);

  FormulaInstance target{.circuit = draws->builder.finish(output),
                         .more_than = most_that_fails(threshold.value / per_model, threshold.or_equal)};
  const auto witness = [=](const Witness& model) {
    return own(witness_of(encoded->outcome(draws->builder.evaluate(assignment_of(model))), vertices));
  };
  return {{Problem::count_above, std::move(target)}, {per_model, 0, witness}};
}

// Inference as weighted counting; weighted_encoding.hpp has the construction.
Reduced sti_to_weighted_count(Instance source) {
  auto& [network, question] = std::get<NetworkInstance>(source.body);
  Evidence& evidence = question.evidence;
  if (evidence.findings.empty() && evidence.likelihoods.empty()) {
    // Every vertex is barren, yet whoever asks nothing wants the whole network.
    for (std::uint32_t i = 0; i < network.size(); ++i) {
      evidence.likelihoods.push_back({Vertex{i}, std::vector<Rational>(network.nodes[i].state_count(), 1)});
    }
  }
  const auto encoding = std::make_shared<WeightedEncoding>(weighted_encoding(network, evidence));
  const auto witness = [encoding, vertices = network.size()](const Witness& model) {
    return witness_of(encoding->outcome(assignment_of(model)), vertices);
  };
  return {{Problem::weighted_count, WeightedInstance{std::move(encoding->problem), question.threshold}},
          {1, 0, witness}};
}

}  // namespace bayesat::reductions
