#include "request.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "bayesat/base/suggest.hpp"
#include "bayesat/cli/model.hpp"

namespace bayesat::python {
namespace {

bool is_spelt_as(std::string_view keyword, const cli::Option& option) {
  if (keyword.ends_with('_')) keyword.remove_suffix(1);
  return std::ranges::equal(keyword, option.name, [](char a, char b) { return a == (b == '-' ? '_' : b); });
}

const cli::Option& option_named(const std::string& keyword, const cli::Command& command) {
  const std::array lists{&command.options, &cli::common_options()};
  for (const auto* options : lists) {
    for (const cli::Option& option : *options) {
      if (is_spelt_as(keyword, option)) return option;
    }
  }
  std::vector<std::string> known;
  for (const auto* options : lists) std::ranges::transform(*options, std::back_inserter(known), keyword_of);
  throw nb::type_error(
      fmt::format("{}() has no option '{}'{}", command.name, keyword, suggestion(keyword, known)).c_str());
}

/// In a list, quotes keep any name whole.
void append_quoted(std::string& list, std::string_view name) {
  list += '"';
  for (const char letter : name) list.append(letter == '"' ? 2 : 1, letter);
  list += '"';
}

std::string joined(nb::handle items, char separator) {
  std::string text;
  for (const nb::handle item : items) text.append(spelled(item)).push_back(separator);
  if (!text.empty()) text.pop_back();
  return text;
}

/// A value that is itself a list is a likelihood's weights.
std::string listed_pairs(nb::handle mapping) {
  const nb::dict pairs;
  if (PyDict_Update(pairs.ptr(), mapping.ptr()) != 0) throw nb::python_error();
  std::string list;
  for (const auto [name, value] : pairs) {
    if (!list.empty()) list += ',';
    append_quoted(list, spelled(name));
    list += '=';
    append_quoted(list, is_collection(value) ? joined(value, ':') : spelled(value));
  }
  return list;
}

std::string listed_names(nb::handle names) {
  std::string list;
  for (const nb::handle name : names) {
    if (!list.empty()) list += ',';
    append_quoted(list, spelled(name));
  }
  return list;
}

}  // namespace

Request::Request(const cli::Command& command, const nb::tuple& operands, const nb::dict& options) {
  for (const nb::handle operand : operands) {
    if (!operand.is_none()) arguments_.add_operand(word_for(operand));
  }
  arguments_.add("json", "");
  for (const auto [keyword, value] : options) {
    const cli::Option& option = option_named(spelled(keyword), command);
    if (!value.is_none()) add_option(option, value);
  }
}

void Request::lend_models(cli::Call& call) const {
  for (const Loan& loan : loans_) call.lend(loan.name, *nb::inst_ptr<cli::Model>(loan.model));
}

std::string Request::word_for(nb::handle value) {
  if (!nb::isinstance<cli::Model>(value)) {
    std::string word = spelled(value);
    if (word.find('\0') != std::string::npos) throw InputError("an argument holds a null character");
    return word;
  }
  const cli::Model& model = *nb::inst_ptr<cli::Model>(value);
  std::string name = model.formula ? "<formula>" : model.network ? "<network>" : "<text>";
  if (!loans_.empty()) name.insert(name.size() - 1, fmt::format(" {}", loans_.size() + 1));
  loans_.push_back({std::move(name), nb::borrow(value)});
  return loans_.back().name;
}

void Request::add_option(const cli::Option& option, nb::handle value) {
  if (option.value.empty()) {
    if (is_collection(value) || nb::isinstance<nb::str>(value)) {
      throw nb::type_error(fmt::format("{} takes True or False", keyword_of(option)).c_str());
    }
    if (nb::bool_(value)) arguments_.add(option.name, "");
  } else if (!is_collection(value)) {
    arguments_.add(option.name, word_for(value));
  } else if (nb::isinstance<nb::dict>(value) || nb::hasattr(value, "keys")) {
    std::string list = listed_pairs(value);
    if (!list.empty()) arguments_.add(option.name, std::move(list));
  } else if (option.repeats && option.value.starts_with("FILE")) {
    for (const nb::handle path : value) arguments_.add(option.name, word_for(path));
  } else {
    arguments_.add(option.name, listed_names(value));
  }
}

std::string keyword_of(const cli::Option& option) {
  std::string keyword(option.name);
  std::ranges::replace(keyword, '-', '_');
  return keyword == "from" ? "from_" : keyword;
}

}  // namespace bayesat::python
