// Columns of data as a story's arrays. Only those that the story names are read.
//
// A CSV file of observations, as a spreadsheet saves it: perhaps with a title above the headings, a row of
// totals below the data, and the decimal marks of its country.
// Numbers as spreadsheets spell them. Some countries write 1,200.5 and others 1.200,5, so a lone `1.200` has
// two readings, and only its neighbours can tell which is meant.
#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <variant>

#include "bayesat/formats/csv.hpp"
#include "bayesat/formats/files/text.hpp"
#include "bayesat/formats/json.hpp"
#include "bayesat/formats/programs/story_tokens.hpp"
#include "bayesat/formats/story.hpp"
#include "bayesat/number/decimal.hpp"
#include "bayesat/number/exact.hpp"

namespace bayesat {
namespace {

using Datum = std::variant<Rational, bool>;

struct DataColumn {
  std::string name;
  std::vector<Datum> values;
};

/// A number with a decimal point, or true or false in any case. Throws InputError.
Datum parse_datum(std::string_view text) {
  if (is_any_of(text, {"true", "false"})) return equal_ignoring_case(text, "true");
  return parse_rational(text);
}

bool take_prefix(std::string_view& text, std::initializer_list<std::string_view> prefixes) {
  for (const std::string_view prefix : prefixes) {
    if (!text.starts_with(prefix)) continue;
    text.remove_prefix(prefix.size());
    return true;
  }
  return false;
}

/// Moves the leading digits to `number`, and returns how many they were.
std::size_t move_digits(std::string_view& text, std::string& number) {
  const std::size_t count = std::min(text.find_first_not_of("0123456789"), text.size());
  number += text.substr(0, count);
  text.remove_prefix(count);
  return count;
}

/// The cell's number with a decimal point and without marks between thousands, if it is a number when
/// `decimal_mark`, a point or a comma, starts the fraction.
std::optional<std::string> plain_number(std::string_view cell, char decimal_mark) {
  cell = trimmed(cell);
  std::string number = take_prefix(cell, {"-", "−"}) ? "-" : "";
  if (number.empty()) take_prefix(cell, {"+"});
  const bool may_group = !cell.starts_with('0');
  std::size_t digits = move_digits(cell, number);
  const bool groups = may_group && digits >= 1 && digits <= 3;
  bool grouped = false;
  while (groups &&
         take_prefix(cell, {decimal_mark == '.' ? "," : ".", " ", no_break_space, "\u202f", "'", "’"})) {
    if (move_digits(cell, number) != 3) return std::nullopt;
    grouped = true;
  }
  if (take_prefix(cell, {{&decimal_mark, 1}})) digits += move_digits(cell, number += '.');
  // What is left can be an exponent or a denominator.
  const bool may_go_on = !grouped && cell.find_first_of("eE/") == 0 &&
                         cell.find_first_not_of("+-0123456789", 1) == cell.npos && is_digit(cell.back());
  if (digits == 0 || (!cell.empty() && !may_go_on)) return std::nullopt;
  return number.append(cell);
}

/// The decimal marks that some cells prove, by being numbers under one and not under the other.
struct DecimalMarks {
  bool point = false;
  bool comma = false;

  void note(std::string_view cell) {
    const auto commas = std::ranges::count(cell, ','), points = std::ranges::count(cell, '.');
    if (commas == 0 && points <= (point ? 1 : 0)) return;  // It can prove nothing new.
    const bool by_point = plain_number(cell, '.').has_value(), by_comma = plain_number(cell, ',').has_value();
    point = point || (by_point && !by_comma);
    comma = comma || (by_comma && !by_point);
  }

  /// The one that is proved, if just one is.
  std::optional<char> only() const {
    return point == comma ? std::nullopt : std::optional(point ? '.' : ',');
  }
};

bool names_summary(std::string_view word) {
  if (word.empty() || is_digit(word.back())) return false;
  if (word.ends_with(':')) word.remove_suffix(1);
  return is_any_of(word,
                   {"total",   "totals", "subtotal", "sum",       "mean",       "average", "avg",    "median",
                    "overall", "summe",  "gesamt",   "insgesamt", "mittelwert", "totaal",  "totale", "totalt",
                    "somme",   "suma",   "moyenne",  "Σ",         "Итого",      "合计",    "合計"});
}

/// Whether the last value is the sum of the others, of which at least `least` are not 0.
bool ends_with_sum(const std::vector<Datum>& values, std::size_t least) {
  Rational sum;
  std::size_t terms = 0;
  for (const Datum& value : std::span(values).first(values.size() - 1)) {
    const auto* number = std::get_if<Rational>(&value);
    if (number == nullptr) return false;
    sum += *number;
    terms += *number != 0 ? 1 : 0;
  }
  return terms >= least && values.back() == Datum(sum);
}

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

/// Reads the columns that the story names; the others may hold anything. The headings are the first row with
/// such a name.
bool has_negative(const DataColumn& column) {
  for (const Datum& value : column.values) {
    if (const auto* number = std::get_if<Rational>(&value); number != nullptr && *number < 0) return true;
  }
  return false;
}

class DataTable {
 public:
  DataTable(const Input& input, const StoryNames& story, const Budget& budget)
      : input_(input), pacer_(budget), delimiter_(csv_delimiter(input)), rows_(read_csv(input, budget)) {
    find_headings(story);
    // A lone column has no delimiter, so its commas are decimal, unless they follow row labels in quotes.
    if (names_.size() == 1 && delimiter_ == ',' && long_row() &&
        input.text.find("\",") == std::string::npos) {
      delimiter_ = '\n';
      rows_ = read_csv(input, budget, delimiter_);
      find_headings(story);
    }
    if (const auto row = long_row()) refuse(*row, "this row has more cells than the heading");
  }

  std::vector<DataColumn> read() {
    std::vector<DataColumn> columns;
    std::set<std::string_view> seen;
    for (std::size_t column = 0; column < names_.size(); ++column) {
      if (names_[column].empty()) continue;
      if (!seen.insert(names_[column]).second)
        refuse(first_ - 1, fmt::format("two columns are named '{}'", names_[column]));
      columns.push_back({std::string(names_[column]), values_of(column)});
    }
    leave_out_totals(columns);
    return columns;
  }

 private:
  [[noreturn]] void refuse(std::size_t row, const std::string& cause) const {
    throw InputError({input_.name, rows_[row][0].line}, cause);
  }
  std::string_view cell(std::size_t row, std::size_t column) const {
    return column < rows_[row].size() ? trimmed(rows_[row][column].text) : std::string_view();
  }

  void find_headings(const StoryNames& story) {
    if (rows_.empty())
      throw InputError({input_.name}, "the file is empty; its first row should name the columns");
    for (first_ = 0; first_ < rows_.size();) {
      names_ = heading_names(rows_[first_++], story);
      if (!std::ranges::all_of(names_, &std::string_view::empty)) return;
    }
    refuse(0, "the story uses none of the headings, such as " + in_quotes(rows_[0].back().text) +
                  "; a heading must be the name that the story reads it by");
  }

  std::optional<std::size_t> long_row() const {
    for (std::size_t row = first_; row < rows_.size(); ++row) {
      if (!is_empty(rows_[row].subspan(std::min(names_.size(), rows_[row].size())))) return row;
    }
    return std::nullopt;
  }

  DecimalMarks marks_in(std::size_t first_column, std::size_t end_column) {
    DecimalMarks marks;
    for (std::size_t row = first_; row < rows_.size(); ++row, pacer_.spend(50)) {
      for (std::size_t column = first_column; column < end_column; ++column) marks.note(cell(row, column));
    }
    return marks;
  }

  /// For a cell such as 1.200 or 1,200, in a column that proves no decimal mark. The other columns may hold
  /// lists or version numbers, so they make its mark one between thousands only if the delimiter fits that.
  std::optional<char> mark_from_file(std::string_view text) {
    if (!file_marks_) file_marks_ = marks_in(0, names_.size());
    const char own = text.find('.') != text.npos ? '.' : ',';
    const auto proved = file_marks_->only();
    if (proved == own || (proved && delimiter_ != (own == '.' ? ',' : ';'))) return proved;
    // Spreadsheets divide cells with semicolons where the comma is decimal.
    return own == '.' && !file_marks_->comma && delimiter_ != ';' ? std::optional('.') : std::nullopt;
  }

  Datum value_of(std::size_t row, std::size_t column, const DecimalMarks& marks) {
    const std::string_view text = cell(row, column);
    const auto refuse_cell = [&](std::string_view why) {
      refuse(row, fmt::format("column '{}' holds {}, {}", names_[column], in_quotes(text), why));
    };
    if (is_any_of(text, {"true", "false"})) return parse_datum(text);
    std::optional<char> mark = marks.only();
    if (std::ranges::none_of(text, [](char it) { return it == '.' || it == ','; })) {
      mark = '.';
    } else if (marks.point && marks.comma) {
      refuse_cell("and has both decimal points and decimal commas; use one of them throughout");
    } else if (!mark && plain_number(text, '.')) {
      mark = mark_from_file(text);
      if (!mark) {
        refuse_cell(
            "whose mark could start the decimals or divide thousands; write thousands with no mark, or "
            "give one number of the column a fourth decimal");
      }
    }
    try {
      if (mark == '.' &&
          std::ranges::all_of(text, [](char it) { return is_digit(it) || it == '.' || it == '-'; }))
        return parse_rational(text);
      return parse_rational(plain_number(text, mark.value_or('.')).value_or(""));
    } catch (const InputError&) {
      refuse_cell("which is neither a number nor true or false");
      throw;
    }
  }

  /// A column may end early, but it has no gaps.
  std::vector<Datum> values_of(std::size_t column) {
    const DecimalMarks marks = marks_in(column, column + 1);
    std::vector<Datum> values;
    values.reserve(rows_.size() - first_);
    for (std::size_t row = first_; row < rows_.size(); ++row, pacer_.spend(200)) {
      if (cell(row, column).empty()) continue;
      if (const std::size_t expected = first_ + values.size(); row != expected) {
        refuse(expected,
               fmt::format("column '{}' has an empty cell here, and values below it; fill the cell, "
                           "or remove what is below, such as a total",
                           names_[column]));
      }
      values.push_back(value_of(row, column, marks));
    }
    return values;
  }

  /// A cell such as "Total". In the last row it may have more words, as in "Grand total".
  std::optional<std::string_view> summary_label(std::size_t row, bool is_last) const {
    for (std::size_t column = 0; column < names_.size(); ++column) {
      const std::string_view text = cell(row, column);
      if (text.empty() || !names_[column].empty()) continue;
      const bool within = is_last && (names_summary(text.substr(0, text.find(' '))) ||
                                      names_summary(text.substr(text.rfind(' ') + 1)));
      if (within || names_summary(text)) return text;
    }
    return std::nullopt;
  }

  /// Whether a row stands apart from the one above: by a blank line, or by a first cell of another kind.
  /// "All"
  /// is how pandas and R label a margin, but it may be data too.
  bool stands_apart(std::size_t row) const {
    const auto kind = [&](std::size_t of) {
      const std::string_view label = cell(of, 0);
      if (equal_ignoring_case(label.substr(0, label.find(' ')), "all") || label == "(all)") return 3;
      return label.empty() ? 0 : label.find_first_of("0123456789") != label.npos ? 1 : 2;
    };
    return kind(row) != kind(row - 1) || rows_[row][0].line > rows_[row - 1].back().line + 1;
  }

  /// A last row that is called a total, and is one, is no observation. Any other sign of a summary is
  /// refused.
  void leave_out_totals(std::vector<DataColumn>& columns) const {
    std::size_t length = 0;
    for (const DataColumn& column : columns) length = std::max(length, column.values.size());
    if (length == 0) return;
    const std::size_t last = first_ + length - 1;
    const auto is_full = [&](const DataColumn& column) { return column.values.size() == length; };
    const auto holds_sums = [&](std::size_t least) {
      return std::ranges::all_of(
          columns, [&](const DataColumn& it) { return !is_full(it) || ends_with_sum(it.values, least); });
    };
    for (std::size_t row = first_; row <= last; ++row) {
      const auto label = summary_label(row, row == last);
      if (!label) continue;
      if (row != last || !holds_sums(1)) {
        refuse(row, in_quotes(*label) +
                        " makes this row look like a total or another summary, which is no "
                        "observation; remove the row, or give it another label");
      }
      for (DataColumn& column : columns) column.values.resize(std::min(column.values.size(), length - 1));
      return;
    }
    // Numbers of both signs may add up to the last by chance, but hardly in several columns.
    const bool is_no_chance =
        std::ranges::count_if(columns, is_full) > 1 || !has_negative(*std::ranges::find_if(columns, is_full));
    if ((stands_apart(last) && holds_sums(2)) || (is_no_chance && holds_sums(4))) {
      refuse(last,
             "this row holds the total of those above; remove it, or move it up if it is an observation");
    }
  }

  const Input& input_;
  Pacer pacer_;
  char delimiter_;
  Lists<CsvCell> rows_;
  std::size_t first_ = 0;                ///< The row below the headings.
  std::vector<std::string_view> names_;  ///< By column; empty for one that is not wanted.
  std::optional<DecimalMarks> file_marks_;
};

using program::Program;
using program::Term;

std::vector<DataColumn> given_columns(const Json& columns, const StoryNames& story) {
  std::vector<DataColumn> found;
  for (const auto& [name, values] : columns.as<Json::Object>()) {
    if (!story.used.contains(name)) continue;
    if (!values.is<Json::Array>()) throw InputError(fmt::format("the column '{}' must be a list", name));
    std::vector<Datum>& data = found.emplace_back(DataColumn{name, {}}).values;
    // As in a file, a column may end before the others do.
    std::span<const Json> cells = values.as<Json::Array>();
    while (!cells.empty() && (cells.back().is_null() || cells.back().text().empty()))
      cells = cells.first(cells.size() - 1);
    try {
      for (const Json& value : cells) data.push_back(parse_datum(trimmed(value.text())));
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
  std::vector<Term*> lines;
  for (DataColumn& column : data.csv != nullptr ? DataTable(*data.csv, names, budget).read()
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
