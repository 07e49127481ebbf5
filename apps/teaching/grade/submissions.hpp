// The answers that were handed in: one student's or a class's, as JSON or as a spreadsheet's CSV.
#pragma once

#include "bayesat/teaching/export/sheet_json.hpp"

namespace bayesat::teaching {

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
