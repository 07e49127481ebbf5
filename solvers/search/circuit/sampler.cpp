#include "bayesat/search/circuit/sampler.hpp"

#include <cassert>

namespace bayesat::search {
namespace {

/// One step of long division: returns the next 64 binary digits of remainder / whole.
std::uint64_t take_digits(Integer& remainder, const Integer& whole) {
  Integer quotient;
  remainder <<= 64;
  mpz_fdiv_qr(quotient.get_mpz_t(), remainder.get_mpz_t(), remainder.get_mpz_t(), whole.get_mpz_t());
  std::uint64_t digits = 0;
  mpz_export(&digits, nullptr, 1, sizeof digits, 0, 0, quotient.get_mpz_t());
  return digits;
}

}  // namespace

bool happens(const Integer& part, const Integer& whole, std::optional<std::uint64_t>& first_digits,
             Random& random) {
  assert(0 <= part && part < whole);
  std::uint64_t drawn = random.next();
  if (first_digits && drawn != *first_digits) return drawn < *first_digits;
  Integer remainder = part;
  std::uint64_t digits = first_digits.emplace(take_digits(remainder, whole));
  while (drawn == digits) {
    drawn = random.next();
    digits = take_digits(remainder, whole);
  }
  return drawn < digits;
}

Sampler::Sampler(const Evaluation& evaluation, std::uint64_t seed, const Budget& budget)
    : evaluation_(evaluation),
      random_(seed),
      pacer_(budget),
      sum_digits_(evaluation.circuit().sums()),
      variable_digits_(evaluation.variables()) {
  assert(evaluation.total() > 0);
}

void Sampler::draw(Assignment& model) {
  const Dnnf& circuit = evaluation_.circuit();
  for (pending_.assign(1, static_cast<std::uint32_t>(circuit.sums() - 1)); !pending_.empty();) {
    const std::size_t product = choose_product(pending_.back());
    pending_.pop_back();
    for (const Literal literal : circuit.literals[product])
      model[index(literal.variable())] = literal.is_positive();
    for (const Variable variable : circuit.free[product]) model[index(variable)] = choose_value(variable);
    for (const std::uint32_t factor : circuit.factors[product]) pending_.push_back(factor);
    pacer_.spend(10 + circuit.literals[product].size() + circuit.free[product].size());
  }
}

std::size_t Sampler::choose_product(std::uint32_t sum) {
  const std::size_t first = evaluation_.circuit().starts[sum];
  const std::size_t last = evaluation_.circuit().starts[sum + 1] - 1;
  if (first == last || evaluation_.product(last) == 0) return first;
  if (!sum_digits_[sum]) pacer_.spend(mpz_size(evaluation_.sum(sum).get_mpz_t()));
  return happens(evaluation_.product(first), evaluation_.sum(sum), sum_digits_[sum], random_) ? first : last;
}

bool Sampler::choose_value(Variable variable) {
  if (evaluation_.is_unweighted(variable)) return random_.coin();
  if (evaluation_.is_ruled_out(negative(variable))) return true;
  return happens(evaluation_.weight(positive(variable)), evaluation_.free_weight(variable),
                 variable_digits_[index(variable)], random_);
}

}  // namespace bayesat::search
