// CSV as spreadsheets save it and people type it.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bayesat/base/lists.hpp"
#include "bayesat/formats/input.hpp"
#include "bayesat/formats/output.hpp"

namespace bayesat {

struct CsvCell {
  std::string text;  ///< Without its quotes, or else without the blanks around it.
  std::size_t line;  ///< Where it starts.
};

using CsvRow = std::span<const CsvCell>;

/// Every line that is not blank gives a row of at least one cell, and rows may differ in length. The
/// delimiter is the one of comma, semicolon and tab that most evenly divides the first rows, unless a first
/// line `sep=;` names it. Throws InputError for a quote that is never closed.
Lists<CsvCell> read_csv(const Input& input, const Budget& budget = Budget());
/// The same rows, one at a time.
void for_each_csv_row(const Input& input, const std::function<void(CsvRow)>& visit);

/// Whether all its cells are empty, as in `,,,`.
bool is_empty(CsvRow row);

/// Text that a spreadsheet would run as a formula, such as `=1+1`, gets an apostrophe in front.
void write_csv_row(Output& output, std::span<const std::string> cells);

}  // namespace bayesat
