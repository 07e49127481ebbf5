// A class's marks. A row that cannot be matched with a sheet gets no score, rather than a score of 0,
// and an answer that could not be read is listed for the teacher.
#pragma once

#include "bayesat/formats/output.hpp"
#include "bayesat/teaching/grade/submissions.hpp"

namespace bayesat::teaching {

/// An answer that the teacher must decide.
struct Review {
  std::string id, answer, reason;
};

struct StudentResult {
  std::string student;
  std::vector<Mark> marks;  ///< One for each exercise, or none if there is a problem.
  std::string problem;
  std::vector<Review> reviews;

  std::size_t score() const;
};

struct ClassResults {
  std::vector<StudentResult> students;
  Warnings warnings;
};

/// `file` is what warnings call the submissions.
ClassResults mark_all(const StoredSheet& sheet, const std::vector<Submission>& submissions,
                      const std::string& file, const Budget& budget = Budget());

/// A row for each student: a mark or "?" for each exercise, the score, the feedback, and the answers to
/// review.
void write_marks(Output& output, const StoredSheet& sheet, const ClassResults& results);

/// Each exercise's id and a misconception's name, with how many students it misled; the most common first.
std::vector<std::pair<std::string, std::size_t>> common_misconceptions(const StoredSheet& sheet,
                                                                       const ClassResults& results);

}  // namespace bayesat::teaching
