// A JSON value whose objects keep their order. nlohmann-json spells and parses, behind json.cpp.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "bayesat/number/exact.hpp"

namespace bayesat {

class Json {
 public:
  using Array = std::vector<Json>;
  using Object = std::vector<std::pair<std::string, Json>>;
  /// Numbers that are spelt as strings, since no double holds them, but stay numbers for a caller in memory.
  struct Exact {
    std::shared_ptr<const Rational> value;
    bool is_integer;
  };
  struct Decimal {
    std::string text;
  };

  Json() = default;
  Json(std::nullptr_t) {}
  Json(bool value) : value_(value) {}
  template <std::integral Whole>
  Json(Whole value) : value_(static_cast<std::int64_t>(value)) {}
  /// For measurements, such as seconds. Answers are never doubles.
  Json(double value) : value_(value) {}
  Json(std::string value) : value_(std::move(value)) {}
  Json(std::string_view value) : value_(std::string(value)) {}
  Json(const char* value) : value_(std::string(value)) {}
  /// Exact numbers become strings: "5", "27/100".
  Json(const Integer& value);
  Json(const Rational& value);
  Json(Decimal value) : value_(std::move(value)) {}
  Json(Array items) : value_(std::move(items)) {}
  Json(Object members) : value_(std::move(members)) {}
  template <class Value>
  Json(const std::optional<Value>& value) : Json(value ? Json(*value) : Json()) {}

  /// Throws InputError, naming `file`, if the text is not JSON or is nested more than 200 deep.
  static Json parse(std::string_view text, const std::string& file = {});
  /// One line. Bytes that are not UTF-8 become U+FFFD.
  std::string dump() const;

  /// Appends a member to an object. Null becomes an object first.
  Json& add(std::string key, Json value);

  bool is_null() const { return is<std::monostate>(); }
  template <class Kind>
  bool is() const {
    return std::holds_alternative<Kind>(value_);
  }
  /// The value, which must be a bool, std::int64_t, double, std::string, Exact, Decimal, Array or Object.
  template <class Kind>
  const Kind& as() const {
    return std::get<Kind>(value_);
  }
  /// The value, or null if it is of another kind.
  template <class Kind>
  const Kind* if_is() const {
    return std::get_if<Kind>(&value_);
  }
  /// What stands between the quotes, for a std::string, an Exact or a Decimal.
  std::string text() const;
  /// An object's member. Throws std::out_of_range if there is none.
  const Json& operator[](std::string_view key) const;

  /// Whether the two are spelt alike.
  bool operator==(const Json& other) const { return dump() == other.dump(); }

 private:
  void dump_to(std::string& text) const;

  std::variant<std::monostate, bool, std::int64_t, double, std::string, Exact, Decimal, Array, Object> value_;
};

}  // namespace bayesat
