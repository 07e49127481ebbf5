#include "bayesat/formats/json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "bayesat/formats/input.hpp"

namespace bayesat {
namespace {

using Library = nlohmann::json;
constexpr std::size_t max_json_depth = 200;

std::string spell(const Library& scalar) {
  return scalar.dump(-1, ' ', false, Library::error_handler_t::replace);
}

/// Most strings are numbers or plain names, for which setting up the library costs more than copying them.
std::string spell_string(const std::string& text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  return std::ranges::all_of(text, is_plain) ? '"' + text + '"' : spell(text);
}

/// Takes the parser's events. The library's own tree would take quadratic time to fill, and would silently
/// drop all but one of the members that share a name.
class TreeBuilder {
 public:
  TreeBuilder(std::string_view text, const std::string& file) : text_(text), file_(file) {}

  Json take() { return std::move(open_.front().items.front()); }

  bool null() { return put({}); }
  bool boolean(bool value) { return put(value); }
  bool number_integer(std::int64_t value) { return put(value); }
  bool number_unsigned(std::uint64_t value) {
    return std::in_range<std::int64_t>(value) ? put(value) : put(static_cast<double>(value));
  }
  bool number_float(double value, const std::string& /*spelling*/) { return put(value); }
  bool string(std::string& value) { return put(std::move(value)); }
  bool binary(Library::binary_t& /*not in text*/) { return false; }

  bool start_array(std::size_t /*size*/) { return open(); }
  bool end_array() { return put(close().items); }
  bool start_object(std::size_t /*size*/) { return open(); }
  bool key(std::string& name) {
    open_.back().members.emplace_back(std::move(name), Json());
    return true;
  }
  bool end_object() { return put(close().members); }

  bool parse_error(std::size_t read, const std::string& /*token*/, const Library::exception& error) const {
    const Input before{file_, std::string(text_.substr(0, std::max<std::size_t>(read, 1) - 1))};
    Position position = before.position(before.text.data() + before.text.size());
    position.column = before.text.size() - before.text.find_last_of("\r\n");
    // The library's message opens with its own code and position, and may repeat a token of any length.
    std::string_view cause = error.what();
    cause = cause.substr(0, std::min(cause.find("; last read"), cause.find(" parsing '")));
    cause.remove_prefix(cause.find(" - ") != cause.npos ? cause.find(" - ") + 3 : cause.find("] ") + 2);
    throw InputError(position, fmt::format("this is not valid JSON: {}", cause));
  }

 private:
  struct Container {
    Json::Array items;
    Json::Object members;
  };

  bool open() {
    if (open_.size() > max_json_depth)
      throw InputError({file_}, fmt::format("the JSON is nested more than {} deep", max_json_depth));
    open_.emplace_back();
    return true;
  }

  Container close() {
    Container last = std::move(open_.back());
    open_.pop_back();
    return last;
  }

  bool put(Json value) {
    auto& [items, members] = open_.back();
    (members.empty() ? items.emplace_back() : members.back().second) = std::move(value);
    return true;
  }

  std::string_view text_;
  const std::string& file_;
  std::vector<Container> open_{1};  ///< The first holds the whole value.
};

}  // namespace

Json::Json(const Integer& value) : value_(Exact{std::make_shared<Rational>(value), true}) {}

Json::Json(const Rational& value) : value_(Exact{std::make_shared<Rational>(value), false}) {}

Json Json::parse(std::string_view text, const std::string& file) {
  TreeBuilder builder(text, file);
  Library::sax_parse(text, &builder);
  return builder.take();
}

std::string Json::dump() const {
  std::string text;
  dump_to(text);
  return text;
}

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
  if (const auto* decimal = if_is<Decimal>()) return decimal->text;
  return is<std::string>() ? as<std::string>() : dump();
}

}  // namespace bayesat
