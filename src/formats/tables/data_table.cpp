#include "bayesat/formats/tables/data_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "bayesat/formats/files/text.hpp"
#include "bayesat/formats/tables/spelt_number.hpp"
#include "bayesat/number/decimal.hpp"

namespace bayesat {
namespace {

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

class DataTable {
 public:
  DataTable(const Input& input, const HeadingNames& names_of, const Budget& budget)
      : input_(input), pacer_(budget), delimiter_(csv_delimiter(input)), rows_(read_csv(input, budget)) {
    find_headings(names_of);
    // A lone column has no delimiter, so its commas are decimal, unless they follow row labels in quotes.
    if (names_.size() == 1 && delimiter_ == ',' && long_row() &&
        input.text.find("\",") == std::string::npos) {
      delimiter_ = '\n';
      rows_ = read_csv(input, budget, delimiter_);
      find_headings(names_of);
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

  void find_headings(const HeadingNames& names_of) {
    if (rows_.empty())
      throw InputError({input_.name}, "the file is empty; its first row should name the columns");
    for (first_ = 0; first_ < rows_.size();) {
      names_ = names_of(rows_[first_++]);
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
  bool stands_apart(std::size_t row) const {
    const auto kind = [&](std::size_t of) {
      const std::string_view label = cell(of, 0);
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
    const bool several = std::ranges::count_if(columns, is_full) > 1;
    if ((stands_apart(last) && holds_sums(2)) || (several && holds_sums(4))) {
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

}  // namespace

std::vector<DataColumn> read_data_columns(const Input& input, const HeadingNames& names_of,
                                          const Budget& budget) {
  return DataTable(input, names_of, budget).read();
}

Datum parse_datum(std::string_view text) {
  if (is_any_of(text, {"true", "false"})) return equal_ignoring_case(text, "true");
  return parse_rational(text);
}

}  // namespace bayesat
