#include "bayesat/lecture/machine.hpp"

#include <cmath>
#include <numbers>

#include "bayesat/eliminate/eliminate.hpp"
#include "bayesat/questions/simulate.hpp"
#include "bayesat/reductions/steps.hpp"

namespace bayesat::lecture {
namespace {

constexpr unsigned long most_exact_votes = 500'000;

/// Leaves short fractions as they are, and rounds long ones down to `bits` significant bits.
Rational shortened_down(const Rational& value, std::size_t bits) {
  const std::size_t length = bit_length(value.get_den());
  if (length <= 2 * bits) return value;
  const std::size_t shift = length + bits - bit_length(value.get_num());
  return Rational(Integer(Rational(value << shift))) >> shift;
}

/// At least ln(1 / risk).
Rational log_of_inverse(const Rational& risk) {
  const auto log_of = [](const Integer& number) {
    long exponent = 0;
    const double fraction = mpz_get_d_2exp(&exponent, number.get_mpz_t());
    return std::log(fraction) + static_cast<double>(exponent) * std::numbers::ln2;
  };
  // The doubles err by less than 2^-50 of each logarithm, which the margin covers many times over.
  const double above = log_of(risk.get_den());
  return above - log_of(risk.get_num()) + 1e-12 * (1 + above);
}

}  // namespace

std::optional<Votes> votes_needed(const Rational& acceptance, const Rational& confidence) {
  const Rational lead = abs(acceptance - Rational(1, 2));
  if (lead == 0) return std::nullopt;
  const Rational risk = 1 - confidence;
  // Hoeffding: N votes err with probability at most exp(-2 N lead^2).
  const Integer enough = (Integer(Rational(log_of_inverse(risk) / (2 * lead * lead))) + 1) | 1;
  constexpr std::size_t bits = 256;
  if (enough > most_exact_votes || bit_length(risk.get_den()) > bits / 2) return Votes{enough, false};
  // Going from 2m + 1 votes to 2m + 3 lowers the error by (p - q) C(2m + 1, m) (pq)^(m + 1). That gain is
  // only ever rounded down, so the number found is enough.
  const Rational spread = shortened_down(Rational(1, 4) - lead * lead, bits);
  Rational excess = Rational(1, 2) - shortened_down(lead, bits) - risk;
  Rational gain = shortened_down(2 * lead * spread, bits);
  unsigned long half = 0;
  for (; excess > 0 && 2 * half + 1 < enough; ++half) {
    excess -= gain;
    gain = shortened_down(gain * spread * (4 * half + 6) / (half + 2), bits);
  }
  return Votes{2 * half + 1, true};
}

MachineRun run_machine(reductions::NetworkInstance instance, std::uint64_t runs, std::uint64_t seed,
                       const Budget& budget) {
  using namespace reductions;
  const bool conditional = !instance.question.query.empty();
  if (conditional && eliminate::probability(instance.network, instance.question.evidence, {}, budget) == 0) {
    throw InputError("the evidence has probability 0, so the conditional probability is undefined");
  }
  Instance question{conditional ? Problem::ti : Problem::sti, std::move(instance)};
  const Reduced reduced =
      ti_to_sti(conditional ? std::move(question) : sti_to_ti(std::move(question)).target);
  const auto& machine = std::get<NetworkInstance>(reduced.target.body);
  MachineRun result;
  result.acceptance = eliminate::probability(machine.network, machine.question.evidence, {}, budget);
  result.above = *verdict(reduced.target, result.acceptance);
  budget.report("simulating");
  Random random(seed);
  result.accepted =
      questions::simulate(machine.network, machine.question.evidence.findings[0], runs, random, budget);
  return result;
}

}  // namespace bayesat::lecture
