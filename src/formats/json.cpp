#include "bayesat/formats/json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "bayesat/base/error.hpp"

namespace bayesat {
namespace {

using Library = nlohmann::ordered_json;
constexpr int deepest = 200;

std::string spell(const Library& scalar) {
  return scalar.dump(-1, ' ', false, Library::error_handler_t::replace);
}

/// Most strings are numbers or plain names, for which setting up the library costs more than copying them.
std::string spell_string(const std::string& text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  return std::ranges::all_of(text, is_plain) ? '"' + text + '"' : spell(text);
}

Json convert(const Library& value) {
  if (value.is_boolean()) return value.get<bool>();
  if (value.is_number_integer()) return value.get<std::int64_t>();
  if (value.is_number()) return value.get<double>();
  if (value.is_string()) return value.get<std::string>();
  if (value.is_array()) {
    Json::Array items(value.size());
    std::ranges::transform(value, items.begin(), convert);
    return items;
  }
  if (value.is_null()) return {};
  Json object = Json::Object{};
  for (const auto& member : value.items()) object.add(member.key(), convert(member.value()));
  return object;
}

}  // namespace

Json::Json(const Integer& value) : value_(Exact{std::make_shared<Rational>(value), true}) {}

Json::Json(const Rational& value) : value_(Exact{std::make_shared<Rational>(value), false}) {}

Json Json::parse(std::string_view text, const std::string& file) {
  const auto limit_depth = [&](int depth, Library::parse_event_t, Library&) {
    if (depth > deepest) throw InputError({file}, "JSON nested more than 200 deep");
    return true;
  };
  try {
    return convert(Library::parse(text, limit_depth));
  } catch (const Library::exception& error) {
    throw InputError({file}, error.what());
  }
}

std::string Json::dump() const {
  std::string text;
  dump_to(text);
  return text;
}

// The library sees only scalars, since its ordered objects take quadratic time to fill.
void Json::dump_to(std::string& text) const {
  const char* separator = "";
  if (const auto* items = std::get_if<Array>(&value_)) {
    text += '[';
    for (const Json& item : *items) {
      text += std::exchange(separator, ", ");
      item.dump_to(text);
    }
    text += ']';
  } else if (const auto* members = std::get_if<Object>(&value_)) {
    text += '{';
    for (const auto& [key, member] : *members) {
      text.append(std::exchange(separator, ", ")).append(spell_string(key)).append(": ");
      member.dump_to(text);
    }
    text += '}';
  } else if (const auto* string = std::get_if<std::string>(&value_)) {
    text += spell_string(*string);
  } else if (is<Exact>() || is<Decimal>()) {
    text.append("\"").append(this->text()).append("\"");
  } else if (const auto* whole = std::get_if<std::int64_t>(&value_)) {
    text += std::to_string(*whole);
  } else if (const auto* real = std::get_if<double>(&value_)) {
    text += spell(*real);
  } else {
    text += is_null() ? "null" : as<bool>() ? "true" : "false";
  }
}

Json& Json::add(std::string key, Json value) {
  if (is_null()) value_ = Object{};
  std::get<Object>(value_).emplace_back(std::move(key), std::move(value));
  return *this;
}

const Json& Json::operator[](std::string_view key) const {
  for (const auto& [name, member] : as<Object>()) {
    if (name == key) return member;
  }
  throw std::out_of_range("no member '" + std::string(key) + "'");
}

std::string Json::text() const {
  if (const auto* exact = if_is<Exact>()) return exact->value->get_str();
  return is<Decimal>() ? as<Decimal>().text : as<std::string>();
}

}  // namespace bayesat
