#include "bayesat/program/value.hpp"

#include <fmt/core.h>

#include "bayesat/number/decimal.hpp"
#include "bayesat/program/extended.hpp"

namespace bayesat::program {
namespace {

std::string description(Value value) {
  if (value.has_items()) {
    if (value.kind == Value::Kind::tuple && value.size == 0) return "()";
    return fmt::format("{} of {}", value.kind == Value::Kind::tuple ? "a tuple" : "an array", value.size);
  }
  if (value.is_exact_number()) return "the number " + shortened(value.exact());
  return (value.is_inexact() ? "the inexact number " : "") + text(value);
}

}  // namespace

Value Value::of_finite(double real) {
  if (!std::isfinite(real)) throw Overflow("this inexact number is too large: the limit is about 1.8e308");
  return of_real(real);
}

Rational Value::exact() const {
  if (kind == Kind::large) return *pointer<const Rational>();
  if (kind != Kind::fraction) mismatch("an exact number");
  return {word, size};
}

double Value::nearest_double(Value value) {
  if (value.kind == Kind::extended) return Extended(value).nearest();
  if (value.kind != Kind::large) value.mismatch("a number");
  return of_finite(value.pointer<const Rational>()->get_d()).real();
}

void Value::refuse_type(Value value, std::string_view expected) {
  throw Fault(fmt::format("expected {}, but found {}", expected, description(value)));
}

std::string text(Value value) {
  if (value.kind == Value::Kind::boolean) return value.truth() ? "true" : "false";
  if (value.is_inexact()) return fmt::format("{}", value.real());
  return value.is_small_integer() ? std::to_string(value.word) : value.exact().get_str();
}

Value NumberPool::value(const Rational& number) {
  const std::size_t top_bits = bit_length(number.get_num());
  const std::size_t bottom_bits = bit_length(number.get_den());
  if (top_bits <= 62 && bottom_bits <= 32) {
    return {number.get_num().get_si(), static_cast<std::uint32_t>(number.get_den().get_ui()),
            Value::Kind::fraction};
  }
  if (std::max(top_bits, bottom_bits) > max_number_bits) {
    throw Fault(fmt::format("this exact number passes the limit of {} binary digits", max_number_bits));
  }
  return Value::pointing(Value::Kind::large, &numbers_.try_emplace(number, false).first->first);
}

void NumberPool::keep_only(std::span<const Value> live) {
  for (const Value value : live) {
    if (value.kind == Value::Kind::large) numbers_.at(*value.pointer<const Rational>()) = true;
  }
  std::erase_if(numbers_, [](const auto& entry) { return !entry.second; });
  for (auto& entry : numbers_) entry.second = false;
}

std::uint32_t checked_position(Value array, Value position) {
  if (array.kind != Value::Kind::array) array.mismatch("an array");
  const std::int64_t at = position.integer();
  if (at < 0 || at >= array.size) {
    throw Fault(
        fmt::format("index {} is outside an array of {}, whose positions start at 0", at, array.size));
  }
  return static_cast<std::uint32_t>(at);
}

void check_pattern(Value tuple, std::size_t size) {
  if (tuple.kind != Value::Kind::tuple || tuple.size != size)
    tuple.mismatch(fmt::format("a tuple of {}", size));
}

bool same_length(Value left, Value right) {
  if (left.kind != right.kind || (left.kind == Value::Kind::tuple && left.size != right.size)) {
    throw Fault(fmt::format("cannot compare {} with {}", description(left), description(right)));
  }
  return left.size == right.size;
}

std::uint32_t checked_turns(Value count) {
  if (count.integer() > INT32_MAX) throw Fault(fmt::format("a loop has at most {} turns", INT32_MAX));
  return static_cast<std::uint32_t>(std::max<std::int64_t>(count.integer(), 0));
}

}  // namespace bayesat::program
