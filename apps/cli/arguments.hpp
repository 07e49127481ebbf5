// Options are declared once, as data; the parser and --help both read that declaration.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "bayesat/number/exact.hpp"

namespace bayesat::cli {

struct Option {
  std::string_view name;   ///< Without its dashes.
  std::string_view value;  ///< What --help calls its value, such as "FILE". Empty for a flag.
  std::string_view help;
  char letter = 0;
  bool repeats = false;
};

/// What the user typed after the command. Each reader throws InputError, naming the option, on a bad value.
class Arguments {
 public:
  /// Boost.Program_options enters the project in parse_arguments.cpp.
  static Arguments parse(std::span<const std::string> words, std::span<const Option> options);

  /// For a caller that has no words to split. A flag's value is empty.
  void add(std::string_view option, std::string value) { values_.emplace_back(option, std::move(value)); }
  void add_operand(std::string operand) { operands_.push_back(std::move(operand)); }

  const std::vector<std::string>& operands() const { return operands_; }

  bool has(std::string_view option) const { return text(option).has_value(); }
  std::optional<std::string> text(std::string_view option) const;
  std::string required(std::string_view option) const;
  /// Every value of an option that repeats.
  std::vector<std::string> all(std::string_view option) const;

  /// The position of the value among `choices`.
  std::optional<std::size_t> choice(std::string_view option, const std::vector<std::string>& choices) const;
  /// 1/2, 0.174 or 1e-30, read exactly.
  std::optional<Rational> number(std::string_view option) const;
  std::optional<Rational> probability(std::string_view option) const;
  std::optional<Integer> integer(std::string_view option) const;
  std::optional<std::uint64_t> whole(std::string_view option, std::uint64_t least = 0,
                                     std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) const;
  std::optional<double> seconds(std::string_view option) const;
  /// 500M or 1.5GiB, in powers of 1024.
  std::optional<std::size_t> bytes(std::string_view option) const;

  /// Throws if `option` is given together with any of `others`.
  void exclude(std::string_view option, const std::vector<std::string_view>& others) const;
  /// Throws if `option` is given without `other`.
  void need(std::string_view option, std::string_view other) const;

 private:
  [[noreturn]] void refuse(std::string_view option, std::string_view expected,
                           std::string_view advice = {}) const;

  std::vector<std::string> operands_;
  std::vector<std::pair<std::string, std::string>> values_;
};

}  // namespace bayesat::cli
