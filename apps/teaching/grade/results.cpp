#include "bayesat/teaching/grade/results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "bayesat/base/suggest.hpp"
#include "bayesat/formats/csv.hpp"
#include "bayesat/formats/files/text.hpp"

namespace bayesat::teaching {
namespace {

constexpr std::size_t most_absent_named = 10;

void warn_of_absent(std::vector<std::string> roster, const std::set<std::string>& present,
                    Warnings& warnings) {
  std::erase_if(roster, [&](const std::string& name) { return present.contains(name_key(name)); });
  if (roster.empty()) return;
  const std::size_t count = roster.size();
  roster.resize(std::min(count, most_absent_named));
  for (std::string& name : roster) name = in_quotes(name);
  warnings.push_back(fmt::format("no answers from {} of the roster: {}{}", counted(count, "student"),
                                 joined(roster, ", "), count > roster.size() ? ", ..." : ""));
}

std::string feedback_text(const StoredSheet& sheet, const StudentResult& result) {
  if (!result.problem.empty()) return "Not marked: " + result.problem;
  std::vector<std::string> notes;
  for (std::size_t place = 0; place < result.marks.size(); ++place) {
    const Mark& mark = result.marks[place];
    if (mark.outcome != Outcome::right) notes.push_back(sheet[0].exercises[place].id + ": " + mark.feedback);
  }
  return joined(notes, " ");
}

}  // namespace

std::size_t StudentResult::score() const {
  return static_cast<std::size_t>(std::ranges::count(marks, Outcome::right, &Mark::outcome));
}

ClassResults mark_all(const StoredSheet& sheet, const std::vector<Submission>& submissions,
                      const std::string& file, const Budget& budget) {
  std::vector<std::string> roster;
  for (const StoredVariant& variant : sheet) roster.push_back(variant.student);
  std::map<std::string, std::size_t> variants;
  for (std::size_t i = 0; i < roster.size(); ++i) variants.emplace(name_key(roster[i]), i);
  ClassResults results;
  std::set<std::string> present;
  for (const Submission& submission : submissions) {
    budget.check();
    StudentResult& result =
        results.students.emplace_back(StudentResult{submission.student, {}, submission.problem});
    const auto warn = [&](const std::string& text) {
      results.warnings.push_back(located({file, submission.line}, text));
    };
    const std::string key = name_key(submission.student);
    if (!present.insert(key).second && !key.empty())
      warn(in_quotes(submission.student) + " has answered before; both are marked");
    const auto found =
        roster[0].empty() || (key.empty() && sheet.size() == 1) ? variants.begin() : variants.find(key);
    if (found == variants.end()) {
      result.problem =
          in_quotes(submission.student) + " is not on the roster" + suggestion(submission.student, roster);
    }
    if (!result.problem.empty()) {
      warn("not marked: " + result.problem);
      continue;
    }
    const std::vector<StoredExercise>& exercises = sheet[found->second].exercises;
    for (std::size_t place = 0; place < exercises.size(); ++place) {
      const std::string& answer = submission.answers[place];
      const Mark& mark = result.marks.emplace_back(exercises[place].marker.mark(answer));
      if (mark.outcome == Outcome::unreadable)
        result.reviews.push_back({exercises[place].id, answer, mark.feedback});
    }
  }
  if (sheet.size() > 1) warn_of_absent(roster, present, results.warnings);
  return results;
}

void write_marks(Output& output, const StoredSheet& sheet, const ClassResults& results) {
  const std::vector<StoredExercise>& exercises = sheet[0].exercises;
  std::vector<std::string> row{"student"};
  for (const StoredExercise& exercise : exercises) row.push_back(exercise.id);
  row.insert(row.end(), {"score", "out_of", "feedback", "review"});
  write_csv_row(output, row);
  for (const StudentResult& result : results.students) {
    row = {result.student};
    for (const Mark& mark : result.marks)
      row.emplace_back(mark.outcome == Outcome::right        ? "1"
                       : mark.outcome == Outcome::unreadable ? "?"
                                                             : "0");
    std::vector<std::string> reviews;
    reviews.reserve(result.reviews.size());
    for (const Review& review : result.reviews) reviews.push_back(review.id + ": " + review.answer);
    row.resize(1 + exercises.size());
    row.insert(row.end(),
               {result.problem.empty() ? std::to_string(result.score()) : "",
                std::to_string(exercises.size()), feedback_text(sheet, result), joined(reviews, "\n")});
    write_csv_row(output, row);
  }
}

std::vector<std::pair<std::string, std::size_t>> common_misconceptions(const StoredSheet& sheet,
                                                                       const ClassResults& results) {
  std::map<std::string, std::size_t> counts;
  for (const StudentResult& result : results.students) {
    for (std::size_t place = 0; place < result.marks.size(); ++place) {
      const std::string& name = result.marks[place].misconception;
      if (!name.empty()) ++counts[sheet[0].exercises[place].id + " " + name];
    }
  }
  std::vector<std::pair<std::string, std::size_t>> common(counts.begin(), counts.end());
  std::ranges::stable_sort(common, std::greater(), &std::pair<std::string, std::size_t>::second);
  return common;
}

}  // namespace bayesat::teaching
