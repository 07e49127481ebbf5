// A CSV file of observations, as a spreadsheet saves it: perhaps with a title above the headings, a row of
// totals below the data, and the decimal marks of its country.
#pragma once

#include <functional>
#include <variant>

#include "bayesat/formats/csv.hpp"
#include "bayesat/number/exact.hpp"

namespace bayesat {

using Datum = std::variant<Rational, bool>;

struct DataColumn {
  std::string name;
  std::vector<Datum> values;
};

/// For a row, the name under which each cell is wanted as a heading, or else nothing.
using HeadingNames = std::function<std::vector<std::string_view>(CsvRow)>;

/// Reads the wanted columns; the others may hold anything. The headings are the first row with a wanted one.
std::vector<DataColumn> read_data_columns(const Input& input, const HeadingNames& names_of,
                                          const Budget& budget);

/// A number with a decimal point, or true or false in any case. Throws InputError.
Datum parse_datum(std::string_view text);

}  // namespace bayesat
