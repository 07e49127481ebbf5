#include "bayesat/cli/file_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bayesat/formats/csv.hpp"
#include "bayesat/number/decimal.hpp"

namespace bayesat::cli {
namespace {

/// Rows are printed as they come, so the widths cannot follow the answers.
constexpr std::size_t widest_path_column = 60;
constexpr std::size_t narrow_column = 8;
constexpr std::size_t number_column = 22;
constexpr unsigned shown_digits = 10;

std::string row_status(Exit exit) {
  if (exit == Exit::check_failed) return "failed";
  if (exit == Exit::bad_input) return "error";
  return exit == Exit::stopped ? "stopped" : "answered";
}

Json::Object members_of(const Json& answer) {
  return answer.is_null() ? Json::Object() : answer.as<Json::Object>();
}

std::string json_row(const FileRow& row) {
  Json json = Json::Object{{"file", row.file}, {"status", row_status(row.exit)}};
  for (auto& [key, value] : members_of(row.answer)) json.add(key, std::move(value));
  json.add("seconds", std::round(row.seconds * 1000) / 1000);
  if (!row.message.empty()) json.add("message", row.message);
  return json.dump() + '\n';
}

std::string csv_cell(const Json& value) {
  if (value.is_null()) return "";
  return value.is<std::string>() ? value.as<std::string>() : value.dump();
}

std::string table_cell(const Json& value) {
  if (value.is_null()) return "-";
  if (value.is<bool>()) return value.as<bool>() ? "yes" : "no";
  std::string text = csv_cell(value);
  if (text.size() <= number_column || text.find_first_not_of("-0123456789/") != std::string::npos)
    return text;
  const Rational number(text);
  return "~" + approximation({number, number}, shown_digits);
}

/// A file's name may hold a line end, or a terminal's escape code.
std::string on_one_line(const std::string& text) {
  const auto is_control = [](unsigned char c) { return c < ' '; };
  return std::ranges::any_of(text, is_control) ? Json(text).dump() : text;
}

bool holds_long_numbers(std::string_view column) {
  return column == "count" || column == "models" || column == "lower" || column == "upper";
}

}  // namespace

RowFormat::RowFormat(const Command& command, const Arguments& arguments, std::size_t longest_path)
    : columns_(command.columns),
      as_json_(arguments.has("json")),
      as_csv_(arguments.has("csv")),
      longest_path_(longest_path) {}

std::string RowFormat::heading() const {
  if (as_json_) return "";
  std::vector<std::string> cells{"file", "status", "seconds"};
  cells.insert(cells.end(), columns_.begin(), columns_.end());
  cells.emplace_back("message");
  return spell(cells);
}

std::string RowFormat::line(const FileRow& row) const {
  if (as_json_) return json_row(row);
  std::vector<std::string> cells{row.file, row_status(row.exit), fmt::format("{:.3f}", row.seconds)};
  const Json::Object members = members_of(row.answer);
  for (const std::string_view column : columns_) {
    const auto member = std::ranges::find(members, column, &Json::Object::value_type::first);
    const Json value = member == members.end() ? Json() : member->second;
    cells.push_back(as_csv_ ? csv_cell(value) : table_cell(value));
  }
  cells.push_back(row.message);
  return spell(cells);
}

std::string RowFormat::spell(const std::vector<std::string>& cells) const {
  if (as_csv_) return written_text([&](Output& output) { write_csv_row(output, cells); });
  std::vector<std::size_t> widths{std::clamp(longest_path_, std::size_t{4}, widest_path_column),
                                  narrow_column, narrow_column};
  for (const std::string_view column : columns_) {
    widths.push_back(holds_long_numbers(column) ? number_column : column.size());
  }
  widths.push_back(1);
  std::string text;
  for (std::size_t i = 0; i < cells.size(); ++i)
    text += fmt::format("{:{}}  ", on_one_line(cells[i]), widths[i]);
  return text.erase(text.find_last_not_of(' ') + 1) + '\n';
}

}  // namespace bayesat::cli
