// Parameters, masses and densities. Drawing is in variates.cpp.
#include "bayesat/program/distribution.hpp"

#include <fmt/core.h>

#include <array>
#include <numbers>

namespace bayesat::program {
namespace {

/// std::lgamma writes a global sign, which threads would race for.
double log_gamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

double log_factorial(double count) {
  static const auto table = [] {
    std::array<double, 256> logs{};
    for (std::size_t i = 0; i < logs.size(); ++i) logs[i] = log_gamma(static_cast<double>(i) + 1);
    return logs;
  }();
  return count < 256 ? table[static_cast<std::size_t>(count)] : log_gamma(count + 1);
}

/// log(x^power), with 0^0 = 1.
double log_power(double x, double power) {
  return power == 0 ? 0 : power * std::log(x);
}

/// What the family asks of its parameters, if they fail it.
template <class Number>
std::string_view broken_rule(Family family, const Number& a, const Number& b) {
  switch (family) {
    case Family::bernoulli:
      return a >= 0 && a <= 1 ? "" : "p between 0 and 1";
    case Family::geometric:
      return a > 0 && a <= 1 ? "" : "p above 0 and at most 1";
    case Family::uniform_int:
      return a > b ? "lo at most hi" : a > -0x1p53 && b < 0x1p53 ? "" : "bounds between -2^53 and 2^53";
    case Family::poisson:
      return a >= 0 ? "" : "a rate that is not negative";
    case Family::uniform:
      return a < b ? "" : "lo below hi";
    case Family::normal:
      return b > 0 ? "" : "a positive sd";
    case Family::exponential:
      return a > 0 ? "" : "a positive rate";
    default:
      return a > 0 && b > 0 ? "" : "positive parameters";
  }
}

void require(std::string_view rule, Family family, Value first, Value second) {
  if (rule.empty()) return;
  throw Fault(fmt::format("{} needs {}, but is given {}{}", name(family), rule, text(first),
                          parameter_count(family) == 2 ? " and " + text(second) : ""));
}

[[noreturn]] void refuse_weights() {
  throw Fault("categorical needs weights that are not negative, and not all 0");
}

Rational rational_parameter(Value value) {
  if (value.is_inexact()) throw Stopped(StopReason::declined, "a parameter is inexact");
  if (!value.is_number()) value.mismatch("a number");
  return value.exact();
}

/// Checked, and for a categorical normalised.
std::vector<Rational> exact_parameters(Family family, std::span<const Value> parameters) {
  std::vector<Rational> numbers;
  for (const Value parameter : parameters) numbers.push_back(rational_parameter(parameter));
  if (family == Family::uniform_int) std::ignore = parameters[0].integer() + parameters[1].integer();
  if (family != Family::categorical) {
    require(broken_rule(family, numbers.front(), numbers.back()), family, parameters.front(),
            parameters.back());
    return numbers;
  }
  Rational total;
  for (const Rational& weight : numbers) {
    if (weight < 0) refuse_weights();
    total += weight;
  }
  if (total == 0) refuse_weights();
  for (Rational& weight : numbers) weight /= total;
  return numbers;
}

Rational geometric_mass(const Rational& p, std::int64_t failures) {
  Rational power = 1 - p;
  if (static_cast<std::uint64_t>(failures) > max_number_bits / bit_length(power.get_den())) {
    throw Stopped(StopReason::declined, "the mass of this count has too many digits");
  }
  mpz_pow_ui(power.get_num_mpz_t(), power.get_num_mpz_t(), static_cast<unsigned long>(failures));
  mpz_pow_ui(power.get_den_mpz_t(), power.get_den_mpz_t(), static_cast<unsigned long>(failures));
  return power * p;
}

}  // namespace

Value Weights::assign(std::span<const Value> weights) {
  entries.resize(weights.size());
  double total = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (weights[i].real() < 0) refuse_weights();
    entries[i].cumulative = total += weights[i].real();
  }
  if (total == 0 || !std::isfinite(total)) refuse_weights();
  for (std::size_t i = 0; i < weights.size(); ++i) {
    entries[i] = {std::log(weights[i].real() / total), entries[i].cumulative / total};
  }
  return Value::pointing(Value::Kind::weights, this);
}

void Distribution::set_in_general(Value first, Value second) {
  const bool has_two =
      family_ == Family::uniform_int || (family_ >= Family::uniform && family_ != Family::exponential);
  const double a = family_ == Family::uniform_int ? static_cast<double>(first.integer()) : first.real();
  const double b = family_ == Family::uniform_int ? static_cast<double>(second.integer())
                   : has_two                      ? second.real()
                                                  : 0;
  if (a == a_ && b == b_) return;
  require(broken_rule(family_, a, b), family_, first, second);
  a_ = a;
  b_ = b;
  switch (family_) {
    case Family::bernoulli:
      log_masses_ = {unknown, unknown};
      break;
    case Family::exponential:
      log_scale_ = std::log(a);
      break;
    case Family::uniform_int:
      log_scale_ = -std::log(b - a + 1);
      break;
    case Family::uniform:
      log_scale_ = -std::log(b - a);
      break;
    case Family::normal:
      log_scale_ = -std::log(b) - 0.5 * std::log(2 * std::numbers::pi);
      break;
    case Family::beta:
      log_scale_ = log_gamma(a + b) - log_gamma(a) - log_gamma(b);
      break;
    case Family::gamma:
      log_scale_ = a * std::log(b) - log_gamma(a);
      break;
    default:
      break;
  }
}

double Distribution::score_in_general(Value value) const {
  const double x = value.real();
  if (is_continuous(family_)) return log_density(x);
  return value.is_small_integer() ? log_mass(x) : impossible;
}

double Distribution::log_mass(double count) const {
  if (family_ == Family::uniform_int) return count >= a_ && count <= b_ ? log_scale_ : impossible;
  if (count < 0) return impossible;
  if (family_ == Family::categorical) {
    const auto position = static_cast<std::size_t>(count);
    return position < weights_->entries.size() ? weights_->entries[position].log_mass : impossible;
  }
  if (family_ == Family::geometric) return std::log(a_) + (count == 0 ? 0 : count * std::log1p(-a_));
  return log_power(a_, count) - a_ - log_factorial(count);
}

double Distribution::log_density(double x) const {
  if (family_ == Family::uniform) return x >= a_ && x <= b_ ? log_scale_ : impossible;
  if (x < 0 || (family_ == Family::beta && x > 1)) return impossible;
  if (family_ == Family::exponential) return log_scale_ - a_ * x;
  // A draw at an edge stands for all that lies beyond, and that has 1 / shape times its density.
  const double beyond = x == least_draw                                 ? -std::log(a_)
                        : family_ == Family::beta && x == greatest_beta ? -std::log(b_)
                                                                        : 0;
  return log_scale_ + beyond + log_power(x, a_ - 1) +
         (family_ == Family::beta ? log_power(1 - x, b_ - 1) : -b_ * x);
}

double Distribution::spread() const {
  switch (family_) {
    case Family::uniform_int:
    case Family::uniform:
      return (b_ - a_) / std::sqrt(12.0);
    case Family::geometric:
      return std::sqrt(1 - a_) / a_;
    case Family::poisson:
      return std::sqrt(a_);
    case Family::normal:
      return b_;
    case Family::beta:
      return std::sqrt(a_ * b_ / (a_ + b_ + 1)) / (a_ + b_);
    case Family::gamma:
      return std::sqrt(a_) / b_;
    default:
      return 1 / a_;
  }
}

std::vector<std::pair<Value, Rational>> exact_masses(Family family, std::span<const Value> parameters) {
  const std::vector<Rational> numbers = exact_parameters(family, parameters);
  if (!is_finite(family)) {
    throw Stopped(StopReason::declined, fmt::format("{} has infinitely many values", name(family)));
  }
  std::vector<std::pair<Value, Rational>> masses;
  if (family == Family::bernoulli) {
    masses = {{Value::of_truth(false), 1 - numbers[0]}, {Value::of_truth(true), numbers[0]}};
  } else if (family == Family::categorical) {
    for (const Rational& mass : numbers) masses.emplace_back(Value::of_integer(std::ssize(masses)), mass);
  } else {
    const std::int64_t count = parameters[1].word - parameters[0].word + 1;
    if (count > max_listed_values) {
      throw Stopped(StopReason::declined,
                    fmt::format("this draw has more than {} values", max_listed_values));
    }
    const Rational mass(1, count);
    for (std::int64_t i = 0; i < count; ++i)
      masses.emplace_back(Value::of_integer(parameters[0].word + i), mass);
  }
  std::erase_if(masses, [](const auto& entry) { return entry.second == 0; });
  return masses;
}

Rational exact_mass(Family family, std::span<const Value> parameters, Value value) {
  const std::vector<Rational> numbers = exact_parameters(family, parameters);
  if (family == Family::bernoulli) return value.truth() ? numbers[0] : 1 - numbers[0];
  if (!value.is_number()) value.mismatch("a number");
  if (family > Family::geometric || (family == Family::geometric && value.kind == Value::Kind::large)) {
    throw Stopped(StopReason::declined, fmt::format("a reading from {} has an inexact weight", name(family)));
  }
  if (!value.is_small_integer()) return 0;
  if (family == Family::uniform_int) {
    const bool inside = value.word >= parameters[0].word && value.word <= parameters[1].word;
    return inside ? Rational(1 / (numbers[1] - numbers[0] + 1)) : 0;
  }
  if (value.word < 0) return 0;
  if (family == Family::geometric) return geometric_mass(numbers[0], value.word);
  return value.word < std::ssize(numbers) ? numbers[static_cast<std::size_t>(value.word)] : 0;
}

}  // namespace bayesat::program
