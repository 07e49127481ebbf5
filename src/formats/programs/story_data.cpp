// Columns of data as a story's arrays. Only those that the story names are read.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "bayesat/formats/files/text.hpp"
#include "bayesat/formats/json.hpp"
#include "bayesat/formats/programs/story_tokens.hpp"
#include "bayesat/formats/story.hpp"
#include "bayesat/formats/tables/data_table.hpp"

namespace bayesat {
namespace {

using program::Program;
using program::Term;

struct StoryNames {
  std::set<std::string_view> used;
  std::set<std::string_view> free;  ///< Those that no line of the story binds.
};

/// A name is bound between `def`, `let` or `for` and its `=` or `in`, or in the pattern before a `<-`.
StoryNames names_in_story(const Input& story) {
  StoryNames names;
  std::set<std::string_view> bound;
  std::vector<std::string_view> pattern;
  bool defining = false;
  for (const StoryToken& token : story_tokens(story)) {
    if (token.kind == StoryToken::Kind::word && !program::is_reserved(token.text)) {
      names.used.insert(token.text);
      pattern.push_back(token.text);
    } else if (!is_any_of(token.text, {"(", ")", ",", "[", "]"})) {
      if (defining || token.text == "<-") bound.insert(pattern.begin(), pattern.end());
      defining = token.text == "def" || token.text == "let" || token.text == "for";
      pattern.clear();
    }
  }
  std::ranges::set_difference(names.used, bound, std::inserter(names.free, names.free.end()));
  return names;
}

/// A heading is a name of the story, or else a free name that no other heading spells exactly, in another
/// case.
std::vector<std::string_view> heading_names(CsvRow row, const StoryNames& story) {
  std::vector<std::string_view> exact;
  for (const CsvCell& cell : row) {
    const auto name = story.used.find(trimmed(cell.text));
    exact.push_back(name == story.used.end() ? std::string_view() : *name);
  }
  std::vector<std::string_view> names = exact;
  for (const std::string_view name : story.free) {
    if (std::ranges::count(exact, name) > 0) continue;
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (names[i].empty() && equal_ignoring_case(trimmed(row[i].text), name)) names[i] = name;
    }
  }
  return names;
}

std::vector<DataColumn> given_columns(const Json& columns, const StoryNames& story) {
  std::vector<DataColumn> found;
  for (const auto& [name, values] : columns.as<Json::Object>()) {
    if (!story.used.contains(name)) continue;
    if (!values.is<Json::Array>()) throw InputError(fmt::format("the column '{}' must be a list", name));
    std::vector<Datum>& data = found.emplace_back(DataColumn{name, {}}).values;
    try {
      for (const Json& value : values.as<Json::Array>()) data.push_back(parse_datum(value.text()));
    } catch (const InputError& error) {
      throw InputError(fmt::format("at position {} of the column '{}', {}", data.size(), name, error.what()));
    }
  }
  if (found.empty()) throw InputError("the story uses none of the columns; it must read one by its name");
  return found;
}

}  // namespace

std::vector<Term*> read_story_data(const StoryData& data, const Input& story, Program& program,
                                   const Budget& budget) {
  if (data.csv == nullptr && data.columns == nullptr) return {};
  const StoryNames names = names_in_story(story);
  const auto names_of = [&](CsvRow row) { return heading_names(row, names); };
  std::vector<Term*> lines;
  for (DataColumn& column : data.csv != nullptr ? read_data_columns(*data.csv, names_of, budget)
                                                : given_columns(*data.columns, names)) {
    std::vector<Term*> values;
    for (Datum& value : column.values) {
      const bool* truth = std::get_if<bool>(&value);
      values.push_back(truth != nullptr ? program.boolean(*truth)
                                        : program.number(std::get<Rational>(std::move(value))));
    }
    Term* const array = program.add(Term::Kind::array, std::move(values));
    lines.push_back(program.add(Term::Kind::let, {program.variable(std::move(column.name)), array}));
  }
  return lines;
}

}  // namespace bayesat
