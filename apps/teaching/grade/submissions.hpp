// What a teacher has of a class: its roster, and the answers that were handed in, as JSON or as CSV.
#pragma once

#include "bayesat/teaching/export/sheet_json.hpp"

namespace bayesat::teaching {

/// Names that differ only in the case of ASCII letters and in spacing are one student's.
std::string name_key(std::string_view name);

/// A name on each line, or a CSV with a heading for the names. Throws InputError if a name comes twice.
std::vector<std::string> read_roster(const Input& input, const Budget& budget = Budget());

struct Submission {
  std::string student;
  std::size_t line = 0;
  std::vector<std::string> answers;  ///< One for each exercise of the sheet.
  std::string problem;               ///< Why none of them can be marked, if so.
};

struct Submissions {
  std::vector<Submission> list;
  bool of_a_class = true;  ///< False for one JSON object from id to answer.
  Warnings warnings;
};

/// JSON is an object from id to answer, or from student to such an object. CSV has a row for each student and
/// a column for each exercise, or a row for each answer. Throws InputError.
Submissions read_submissions(const Input& input, const StoredSheet& sheet, const Budget& budget = Budget());

}  // namespace bayesat::teaching
