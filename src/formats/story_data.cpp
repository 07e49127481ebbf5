// A CSV file's columns as arrays. A column may end early, but it has no gaps.
#include <fmt/core.h>

#include <algorithm>

#include "bayesat/formats/csv.hpp"
#include "bayesat/formats/story.hpp"
#include "bayesat/formats/story_tokens.hpp"
#include "bayesat/formats/text.hpp"
#include "bayesat/number/decimal.hpp"

namespace bayesat {
namespace {

using program::Program;
using program::Term;

Term* cell_value(const Input& data, const CsvCell& cell, const std::string& column, Program& program) {
  const std::string_view text = trimmed(cell.text);
  if (equal_ignoring_case(text, "true") || equal_ignoring_case(text, "false")) {
    return program.boolean(equal_ignoring_case(text, "true"));
  }
  try {
    return program.number(parse_rational(text));
  } catch (const InputError&) {
    throw InputError(
        {data.name, cell.line},
        fmt::format("column '{}' holds {}, which is neither a number nor true or false{}", column,
                    in_quotes(text),
                    text.find(',') != std::string_view::npos ? "; write decimals with a point" : ""));
  }
}

/// Empty for a column with no heading, such as the row numbers that R and pandas write.
std::vector<std::string> column_names(const Input& data, CsvRow headings) {
  std::vector<std::string> names;
  for (const CsvCell& cell : headings) {
    const std::string name(trimmed(cell.text));
    if (story_name_length(name) != name.size() || program::is_reserved(name)) {
      throw InputError({data.name, cell.line},
                       fmt::format("the first row names the columns, and {} cannot be a name in a story",
                                   in_quotes(name)));
    }
    if (!name.empty() && std::ranges::find(names, name) != names.end()) {
      throw InputError({data.name, cell.line}, fmt::format("two columns are named '{}'", name));
    }
    names.push_back(name);
  }
  return names;
}

}  // namespace

std::vector<Term*> read_story_data(const Input& data, Program& program, const Budget& budget) {
  const Lists<CsvCell> rows = read_csv(data, budget);
  if (rows.empty()) throw InputError({data.name}, "the file is empty; its first row should name the columns");
  const std::vector<std::string> names = column_names(data, rows[0]);
  std::vector<std::vector<Term*>> columns(names.size());
  for (std::size_t row = 1; row < rows.size(); ++row) {
    for (std::size_t i = 0; i < rows[row].size(); ++i) {
      const CsvCell& cell = rows[row][i];
      if (cell.text.empty() || (i < names.size() && names[i].empty())) continue;
      if (i >= names.size())
        throw InputError({data.name, cell.line}, "this row has more cells than the first");
      if (columns[i].size() != row - 1) {
        throw InputError({data.name, rows[columns[i].size() + 1][0].line},
                         fmt::format("column '{}' has an empty cell here, and values below it", names[i]));
      }
      columns[i].push_back(cell_value(data, cell, names[i], program));
    }
  }
  std::vector<Term*> lines;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty()) continue;
    lines.push_back(program.add(Term::Kind::let, {program.variable(names[i]),
                                                  program.add(Term::Kind::array, std::move(columns[i]))}));
  }
  return lines;
}

}  // namespace bayesat
