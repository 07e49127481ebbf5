#include "bayesat/program/value.hpp"

#include <fmt/core.h>

#include <numeric>

#include "bayesat/number/decimal.hpp"

namespace bayesat::program {
namespace {

using enum Operator;
using Kind = Value::Kind;

// A word times a denominator, and the sum of two such products, fit a Wide.
__extension__ using Wide = __int128;
constexpr std::int64_t word_limit = std::int64_t{1} << 62;

bool fits(Wide number) {
  return number > -word_limit && number < word_limit;
}

std::optional<Value> reduced(Wide numerator, Wide denominator) {
  if (!fits(numerator) || !fits(denominator)) return std::nullopt;
  auto top = static_cast<std::int64_t>(denominator < 0 ? -numerator : numerator);
  auto bottom = static_cast<std::int64_t>(denominator < 0 ? -denominator : denominator);
  if (bottom != 1) {
    const std::int64_t common = std::gcd(top, bottom);
    top /= common;
    bottom /= common;
  }
  if (bottom > UINT32_MAX) return std::nullopt;
  return Value{top, static_cast<std::uint32_t>(bottom), Kind::fraction};
}

template <class Number>
bool holds(Operator op, const Number& a, const Number& b) {
  return op == less ? a < b : op == at_most ? a <= b : op == greater ? a > b : a >= b;
}

Integer rounded_down(const Rational& number) {
  Integer result;
  mpz_fdiv_q(result.get_mpz_t(), number.get_num_mpz_t(), number.get_den_mpz_t());
  return result;
}

Value finite(double number) {
  if (!std::isfinite(number)) throw Fault("this inexact number is too large: the limit is about 1.8e308");
  return Value::of_real(number);
}

/// Nothing if the result does not fit.
std::optional<Value> on_fractions(Operator op, Value left, Value right) {
  const Wide a = Wide{left.word} * right.size;
  const Wide b = Wide{right.word} * left.size;
  const Wide common = Wide{left.size} * right.size;
  switch (op) {
    case add:
      return reduced(a + b, common);
    case subtract:
      return reduced(a - b, common);
    case multiply:
      return reduced(Wide{left.word} * right.word, common);
    case divide:
      return reduced(a, b);
    case modulo:
      return reduced((a % b + b) % b, common);
    default:
      return Value::of_truth(holds(op, a, b));
  }
}

template <class Number, class Floor>
Number arithmetic(Operator op, const Number& a, const Number& b, Floor round) {
  if (op == add) return a + b;
  if (op == subtract) return a - b;
  if (op == multiply) return a * b;
  if (op == divide) return a / b;
  return a - b * round(a / b);
}

Value on_numbers(Operator op, Value left, Value right, NumberPool& pool) {
  if (!left.is_number()) left.mismatch("a number");
  if (!right.is_number()) right.mismatch("a number");
  if ((op == divide || op == modulo) && right.kind != Kind::large && right.real() == 0) {
    throw Fault("division by zero");
  }
  if (left.is_inexact() || right.is_inexact()) {
    if (op >= less) return Value::of_truth(holds(op, left.real(), right.real()));
    return finite(arithmetic(op, left.real(), right.real(), [](double x) { return std::floor(x); }));
  }
  if (left.kind == Kind::fraction && right.kind == Kind::fraction) {
    if (const auto result = on_fractions(op, left, right)) return *result;
  }
  if (op >= less) return Value::of_truth(holds(op, left.exact(), right.exact()));
  return pool.value(arithmetic(op, left.exact(), right.exact(), rounded_down));
}

bool are_equal(Value left, Value right) {
  if (left.is_inexact() || right.is_inexact()) {
    throw Fault(
        "refused: '=' or '!=' on an inexact number. Such an event has probability 0, and the answer would "
        "depend on how it is approached. To observe a continuous value, clamp its draw: 'v <- normal ...', "
        "then 'condition (v = 2.5)' in the same block");
  }
  if (left.is_number() != right.is_number() || right.has_items()) {
    right.mismatch(left.is_number() ? "a number" : "true or false");
  }
  return left == right;
}

Value floor_of(Value value, NumberPool& pool) {
  if (value.is_small_integer()) return value;
  if (value.kind == Kind::fraction)
    return Value::of_integer(value.word / value.size - (value.word < 0 ? 1 : 0));
  if (value.kind == Kind::large) return pool.value(rounded_down(value.exact()));
  const double whole = std::floor(value.real());
  return std::abs(whole) < 0x1p62 ? Value::of_integer(static_cast<std::int64_t>(whole)) : pool.value(whole);
}

int sign(Value value) {
  if (value.kind == Kind::large) return sgn(*value.pointer<const Rational>());
  return value.real() < 0 ? -1 : value.real() > 0 ? 1 : 0;
}

double log_of(Value value) {
  if (value.kind != Kind::large) return std::log(value.real());
  const auto log_integer = [](const Integer& integer) {
    long exponent = 0;
    const double mantissa = mpz_get_d_2exp(&exponent, integer.get_mpz_t());
    return std::log(mantissa) + static_cast<double>(exponent) * std::log(2.0);
  };
  const Rational& number = *value.pointer<const Rational>();
  return log_integer(number.get_num()) - log_integer(number.get_den());
}

Value on_one(Operator op, Value value, NumberPool& pool) {
  switch (op) {
    case invert:
      return Value::of_truth(!value.truth());
    case truth:
      return Value::of_truth(value.truth());
    case integer:
      return Value::of_integer(value.integer());
    case length:
      if (value.kind != Kind::array) value.mismatch("an array");
      return Value::of_integer(value.size);
    case target:
      if (!value.is_inexact()) return value;
      throw Fault(
          "refused: a draw cannot be clamped to an inexact number. Such an event has probability 0, "
          "and the answer would depend on how it is approached");
    case Operator::sqrt:
      if (sign(value) < 0) throw Fault("sqrt of the negative number " + text(value));
      return finite(std::sqrt(value.real()));
    case Operator::log:
      if (sign(value) <= 0) throw Fault("log of " + text(value) + ", which is not positive");
      return finite(log_of(value));
    case Operator::exp:
      return finite(std::exp(value.real()));
    case Operator::floor:
      return floor_of(value, pool);
    default:
      if (op == Operator::abs && sign(value) >= 0) return value;
      return on_numbers(subtract, Value::of_integer(0), value, pool);
  }
}

std::string description(Value value) {
  if (value.has_items()) {
    if (value.kind == Kind::tuple && value.size == 0) return "()";
    return fmt::format("{} of {}", value.kind == Kind::tuple ? "a tuple" : "an array", value.size);
  }
  if (value.is_exact_number()) return "the number " + shortened(value.exact());
  return (value.is_inexact() ? "the inexact number " : "") + text(value);
}

}  // namespace

Rational Value::exact() const {
  if (kind == Kind::large) return *pointer<const Rational>();
  if (kind != Kind::fraction) mismatch("an exact number");
  return {word, size};
}

double Value::large_real() const {
  if (kind != Kind::large) mismatch("a number");
  return finite(pointer<const Rational>()->get_d()).real();
}

void Value::mismatch(std::string_view expected) const {
  throw Fault(fmt::format("expected {}, but found {}", expected, description(*this)));
}

std::string text(Value value) {
  if (value.kind == Kind::boolean) return value.truth() ? "true" : "false";
  if (value.is_inexact()) return fmt::format("{}", value.real());
  return value.is_small_integer() ? std::to_string(value.word) : value.exact().get_str();
}

Value NumberPool::value(const Rational& number) {
  const std::size_t top_bits = bit_length(number.get_num());
  const std::size_t bottom_bits = bit_length(number.get_den());
  if (top_bits <= 62 && bottom_bits <= 32) {
    return {number.get_num().get_si(), static_cast<std::uint32_t>(number.get_den().get_ui()), Kind::fraction};
  }
  if (std::max(top_bits, bottom_bits) > max_number_bits) {
    throw Fault(fmt::format("this exact number passes the limit of {} binary digits", max_number_bits));
  }
  return Value::pointing(Kind::large, &numbers_.try_emplace(number, false).first->first);
}

void NumberPool::keep_only(std::span<const Value> live) {
  for (const Value value : live) {
    if (value.kind == Kind::large) numbers_.at(*value.pointer<const Rational>()) = true;
  }
  std::erase_if(numbers_, [](const auto& entry) { return !entry.second; });
  for (auto& entry : numbers_) entry.second = false;
}

Value apply_in_general(Operator op, Value left, Value right, NumberPool& pool) {
  if (op < equal) return on_numbers(op, left, right, pool);
  if (is_unary(op)) return on_one(op, left, pool);
  return Value::of_truth(are_equal(left, right) == (op == equal));
}

std::uint32_t checked_position(Value array, Value position) {
  if (array.kind != Kind::array) array.mismatch("an array");
  const std::int64_t at = position.integer();
  if (at < 0 || at >= array.size) {
    throw Fault(
        fmt::format("index {} is outside an array of {}, whose positions start at 0", at, array.size));
  }
  return static_cast<std::uint32_t>(at);
}

void check_pattern(Value tuple, std::size_t size) {
  if (tuple.kind != Kind::tuple || tuple.size != size) tuple.mismatch(fmt::format("a tuple of {}", size));
}

bool same_length(Value left, Value right) {
  if (left.kind != right.kind || (left.kind == Kind::tuple && left.size != right.size)) {
    throw Fault(fmt::format("cannot compare {} with {}", description(left), description(right)));
  }
  return left.size == right.size;
}

std::uint32_t checked_turns(Value count) {
  if (count.integer() > INT32_MAX) throw Fault(fmt::format("a loop has at most {} turns", INT32_MAX));
  return static_cast<std::uint32_t>(std::max<std::int64_t>(count.integer(), 0));
}

}  // namespace bayesat::program
