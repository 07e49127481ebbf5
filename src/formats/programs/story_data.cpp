// A CSV file's columns as arrays. Only those that the story names are read, so the rest may hold anything.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "bayesat/formats/csv.hpp"
#include "bayesat/formats/files/text.hpp"
#include "bayesat/formats/programs/story_tokens.hpp"
#include "bayesat/formats/story.hpp"
#include "bayesat/number/decimal.hpp"

namespace bayesat {
namespace {

using program::Program;
using program::Term;
using Cells = std::vector<const CsvCell*>;

std::set<std::string_view> names_in_story(const Input& story) {
  std::set<std::string_view> names;
  for (const StoryToken& token : story_tokens(story)) {
    if (token.kind == StoryToken::Kind::word && !program::is_reserved(token.text)) names.insert(token.text);
  }
  return names;
}

/// The first row that holds one of the names. Those above it are a title.
std::size_t heading_row(const Input& data, const Lists<CsvCell>& rows,
                        const std::set<std::string_view>& names) {
  if (rows.empty()) throw InputError({data.name}, "the file is empty; its first row should name the columns");
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (std::ranges::any_of(rows[row],
                            [&](const CsvCell& cell) { return names.contains(trimmed(cell.text)); }))
      return row;
  }
  throw InputError({data.name, rows[0][0].line},
                   "the story uses none of the headings, such as " + in_quotes(rows[0].back().text) +
                       "; a heading must be the name that the story reads it by");
}

/// A column may end early, but it has no gaps.
Cells cells_below(const Input& data, const Lists<CsvCell>& rows, std::size_t heading, std::size_t column) {
  Cells cells;
  for (std::size_t row = heading + 1; row < rows.size(); ++row) {
    if (column >= rows[row].size() || rows[row][column].text.empty()) continue;
    if (const std::size_t expected = heading + 1 + cells.size(); row != expected) {
      throw InputError(
          {data.name, rows[expected][0].line},
          fmt::format("column '{}' has an empty cell here, and values below it", rows[heading][column].text));
    }
    cells.push_back(&rows[row][column]);
  }
  return cells;
}

/// Only if no cell has a point, and some comma cannot be one that divides thousands, as that of 1,200 can.
bool has_decimal_commas(const Cells& cells) {
  const auto has_point = [](const CsvCell* cell) { return cell->text.find('.') != std::string::npos; };
  const auto settles_it = [](const CsvCell* cell) {
    const std::string_view text = trimmed(cell->text);
    const std::size_t comma = text.rfind(',');
    return comma != text.npos &&
           (text.size() - comma != 4 || text.starts_with("0,") || text.starts_with("-0,"));
  };
  return std::ranges::none_of(cells, has_point) && std::ranges::any_of(cells, settles_it);
}

Term* cell_value(std::string text, bool decimal_commas, Program& program) {
  if (equal_ignoring_case(text, "true") || equal_ignoring_case(text, "false"))
    return program.boolean(equal_ignoring_case(text, "true"));
  if (constexpr std::string_view minus = "−"; text.starts_with(minus)) text.replace(0, minus.size(), "-");
  if (decimal_commas) std::ranges::replace(text, ',', '.');
  return program.number(parse_rational(text));
}

Term* column_array(const Input& data, std::string_view name, const Cells& cells, Program& program) {
  const bool decimal_commas = has_decimal_commas(cells);
  std::vector<Term*> values;
  for (const CsvCell* cell : cells) {
    try {
      values.push_back(cell_value(std::string(trimmed(cell->text)), decimal_commas, program));
    } catch (const InputError&) {
      const bool has_comma = cell->text.find(',') != std::string::npos;
      throw InputError(
          {data.name, cell->line},
          fmt::format("column '{}' holds {}, which is neither a number nor true or false{}", name,
                      in_quotes(cell->text),
                      has_comma ? "; write decimals with a point, and thousands with no sign" : ""));
    }
  }
  return program.add(Term::Kind::array, std::move(values));
}

}  // namespace

std::vector<Term*> read_story_data(const Input& data, const Input& story, Program& program,
                                   const Budget& budget) {
  const Lists<CsvCell> rows = read_csv(data, budget);
  const std::set<std::string_view> wanted = names_in_story(story);
  const std::size_t heading = heading_row(data, rows, wanted), width = rows[heading].size();
  for (std::size_t row = heading + 1; row < rows.size(); ++row) {
    if (!is_empty(rows[row].subspan(std::min(width, rows[row].size()))))
      throw InputError({data.name, rows[row][0].line}, "this row has more cells than the heading");
  }
  std::vector<Term*> lines;
  std::set<std::string_view> bound;
  for (std::size_t column = 0; column < width; ++column) {
    const CsvCell& cell = rows[heading][column];
    const std::string_view name = trimmed(cell.text);
    if (!wanted.contains(name)) continue;
    if (!bound.insert(name).second)
      throw InputError({data.name, cell.line}, fmt::format("two columns are named '{}'", name));
    Term* const values = column_array(data, name, cells_below(data, rows, heading, column), program);
    lines.push_back(program.add(Term::Kind::let, {program.variable(std::string(name)), values}));
  }
  return lines;
}

}  // namespace bayesat
