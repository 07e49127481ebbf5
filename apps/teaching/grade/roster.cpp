#include "bayesat/teaching/grade/roster.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>

#include "bayesat/formats/files/text.hpp"
#include "bayesat/teaching/notation.hpp"

namespace bayesat::teaching {
namespace {

constexpr std::size_t most_rows_above_names = 10;

std::optional<std::size_t> column_named(CsvRow header, std::initializer_list<std::string_view> headings) {
  for (const std::string_view heading : headings) {
    for (std::size_t column = 0; column < header.size(); ++column) {
      if (heading_key(header[column].text) == heading) return column;
    }
  }
  return {};
}

/// In a plain list a comma is part of the name, as in "Lovelace, Ada".
std::string whole_line(CsvRow row) {
  std::vector<std::string> cells;
  for (const CsvCell& cell : row) {
    if (!cell.text.empty()) cells.push_back(cell.text);
  }
  return joined(cells, ", ");
}

}  // namespace

Lists<CsvCell> read_spreadsheet(Input input, const Budget& budget) {
  replace_all(input.text, "\u00a0", " ");
  Lists<CsvCell> rows;
  for (const CsvRow row : read_csv(input, budget)) {
    for (const CsvCell& cell : row) {
      if (!is_utf8(cell.text)) throw InputError({input.name, cell.line}, not_utf8(cell.text));
    }
    if (!is_empty(row)) rows.add(row);
  }
  return rows;
}

std::string heading_key(std::string_view cell) {
  std::string key = lower_case(cell);
  std::erase_if(key, [](char letter) { return !is_letter(letter) && !is_digit(letter); });
  return key;
}

std::vector<std::size_t> name_columns(CsvRow header) {
  if (const auto whole = column_named(header, {"student", "studentname", "fullname"})) return {*whole};
  const auto first = column_named(header, {"firstname", "givenname", "vorname"});
  const auto last = column_named(header, {"lastname", "surname", "familyname", "nachname", "name"});
  if (first && last) return {*first, *last};
  const auto other = column_named(header, {"name", "names", "students", "studentid", "matrikelnummer",
                                           "username", "email", "emailaddress", "id"});
  return other ? std::vector{*other} : std::vector<std::size_t>();
}

std::string name_in(CsvRow row, const std::vector<std::size_t>& columns) {
  std::string name;
  for (const std::size_t column : columns) {
    if (column < row.size()) name.append(" ").append(row[column].text);
  }
  return std::string(trimmed(name));
}

std::string name_key(std::string_view name) {
  std::string key = lower_case(name);
  replace_all(key, "\u00a0", "");
  std::erase_if(key, is_space);
  return key;
}

std::vector<std::string> read_roster(const Input& input, const Budget& budget) {
  const Lists<CsvCell> rows = read_spreadsheet(input, budget);
  std::size_t start = 0;
  std::vector<std::size_t> columns;
  for (std::size_t i = 0; i < rows.size() && i <= most_rows_above_names && columns.empty(); ++i) {
    columns = name_columns(rows[i]);
    if (!columns.empty()) start = i + 1;
  }
  std::vector<std::string> names;
  std::map<std::string, std::size_t> lines;
  for (std::size_t i = start; i < rows.size(); ++i) {
    const Position position{input.name, rows[i][0].line};
    names.push_back(columns.empty() ? whole_line(rows[i]) : name_in(rows[i], columns));
    const auto [earlier, is_new] = lines.emplace(name_key(names.back()), position.line);
    if (earlier->first.empty()) throw InputError(position, "this row has no name");
    if (is_new) continue;
    throw InputError(position, fmt::format("{} is on line {} too; add something that tells the two apart",
                                           in_quotes(names.back()), earlier->second));
  }
  if (names.empty()) throw InputError({input.name}, "this roster names no student");
  return names;
}

}  // namespace bayesat::teaching
