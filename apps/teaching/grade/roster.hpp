// Students' names in a spreadsheet: on a roster, and beside their answers.
#pragma once

#include "bayesat/formats/csv.hpp"

namespace bayesat::teaching {

/// The rows that are not empty. Throws InputError unless all is UTF-8: a misread sign would cost a mark.
Lists<CsvCell> read_spreadsheet(Input input, const Budget& budget);

/// In lower case, and with letters and digits only: "Last name" and "last_name" are one heading.
std::string heading_key(std::string_view cell);

/// The columns that name a student, if `header` has such headings: one, or a first and a last name.
std::vector<std::size_t> name_columns(CsvRow header);
/// Those cells, with a space between.
std::string name_in(CsvRow row, const std::vector<std::size_t>& columns);

/// Names that differ only in the case of ASCII letters and in spacing are one student's.
std::string name_key(std::string_view name);

/// A name on each line, or a CSV with a heading for the names. Throws InputError if a name comes twice.
std::vector<std::string> read_roster(const Input& input, const Budget& budget = Budget());

}  // namespace bayesat::teaching
