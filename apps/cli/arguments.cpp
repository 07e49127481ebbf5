#include "bayesat/cli/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "bayesat/base/error.hpp"
#include "bayesat/base/suggest.hpp"
#include "bayesat/number/decimal.hpp"

namespace bayesat::cli {
namespace {

std::optional<Rational> rational_in(std::string_view text) {
  try {
    return parse_rational(text);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// The power of 1024 that K, MB or GiB stands for.
std::optional<std::size_t> unit_exponent(std::string unit) {
  std::ranges::transform(unit, unit.begin(), [](unsigned char c) { return std::toupper(c); });
  if (unit == "B") return 0;
  const std::size_t position = unit.empty() ? std::string_view::npos : std::string_view("KMGT").find(unit[0]);
  if (position == std::string_view::npos) return std::nullopt;
  unit.erase(0, 1);
  return unit.empty() || unit == "B" || unit == "IB" ? std::optional(position + 1) : std::nullopt;
}

}  // namespace

std::optional<std::string> Arguments::text(std::string_view option) const {
  for (const auto& [name, value] : values_) {
    if (name == option) return value;
  }
  return std::nullopt;
}

std::string Arguments::required(std::string_view option) const {
  if (!has(option)) throw InputError(fmt::format("the option --{} is needed", option));
  return *text(option);
}

std::vector<std::string> Arguments::all(std::string_view option) const {
  std::vector<std::string> found;
  for (const auto& [name, value] : values_) {
    if (name == option) found.push_back(value);
  }
  return found;
}

std::optional<std::size_t> Arguments::choice(std::string_view option,
                                             const std::vector<std::string>& choices) const {
  const auto typed = text(option);
  if (!typed) return std::nullopt;
  const auto found = std::ranges::find(choices, *typed);
  if (found != choices.end()) return found - choices.begin();
  std::string listed;
  for (const std::string& name : choices) {
    listed.append(listed.empty() ? "" : name == choices.back() ? " or " : ", ").append(name);
  }
  refuse(option, listed, suggestion(*typed, choices));
}

std::optional<Rational> Arguments::number(std::string_view option) const {
  if (!has(option)) return std::nullopt;
  auto value = rational_in(*text(option));
  if (!value) refuse(option, "a number such as 1/2, 0.174 or 1e-30");
  return value;
}

std::optional<Rational> Arguments::probability(std::string_view option) const {
  auto value = number(option);
  if (value && (*value < 0 || *value > 1)) refuse(option, "a probability between 0 and 1");
  return value;
}

std::optional<Integer> Arguments::integer(std::string_view option) const {
  if (!has(option)) return std::nullopt;
  const auto value = rational_in(*text(option));
  if (!value || value->get_den() != 1) refuse(option, "a whole number");
  return value->get_num();
}

std::optional<std::uint64_t> Arguments::whole(std::string_view option, std::uint64_t least,
                                              std::uint64_t most) const {
  const auto value = integer(option);
  if (!value) return std::nullopt;
  if (*value < least) refuse(option, fmt::format("a whole number of at least {}", least));
  if (*value > most) refuse(option, fmt::format("a whole number of at most {}", most));
  return value->get_ui();
}

std::optional<double> Arguments::seconds(std::string_view option) const {
  constexpr long forever = 1'000'000'000;
  if (!has(option)) return std::nullopt;
  const auto value = rational_in(*text(option));
  if (!value || *value <= 0) refuse(option, "a positive number of seconds, such as 30 or 0.5");
  return *value > forever ? forever : value->get_d();
}

std::optional<std::size_t> Arguments::bytes(std::string_view option) const {
  constexpr std::size_t least = std::size_t{1} << 20;
  constexpr std::size_t unbounded = std::size_t{1} << 60;
  const auto typed = text(option);
  if (!typed) return std::nullopt;
  const std::size_t digits = typed->find_last_of("0123456789") + 1;
  const std::size_t unit = typed->find_first_not_of(' ', digits);
  const auto amount = rational_in(typed->substr(0, digits));
  const auto exponent = unit == std::string::npos ? 0 : unit_exponent(typed->substr(unit));
  if (!amount || !exponent) refuse(option, "a size such as 500M or 2G");
  const Integer size(*amount * power_of_two(10 * *exponent));
  if (size < least) refuse(option, "a size of at least 1M, such as 500M or 2G");
  return size > unbounded ? unbounded : size.get_ui();
}

void Arguments::exclude(std::string_view option, const std::vector<std::string_view>& others) const {
  for (const std::string_view other : others) {
    if (has(option) && has(other))
      throw InputError(fmt::format("--{} cannot be used with --{}", option, other));
  }
}

void Arguments::need(std::string_view option, std::string_view other) const {
  if (has(option) && !has(other)) throw InputError(fmt::format("--{} needs --{}", option, other));
}

void Arguments::refuse(std::string_view option, std::string_view expected, std::string_view advice) const {
  throw InputError(fmt::format("--{} takes {}, not '{}'{}", option, expected, *text(option), advice));
}

}  // namespace bayesat::cli
