#include "bayesat/teaching/exercise/sheet.hpp"

#include <fmt/core.h>

#include <unordered_set>

#include "bayesat/base/workers.hpp"

namespace bayesat::teaching {
namespace {

constexpr unsigned most_redraws = 20;

/// A stream of its own for each exercise, so that neither threads nor other students change it.
Random stream_for(std::uint64_t seed, std::string_view student, std::size_t place, unsigned redraw) {
  const auto mix = [&](std::uint64_t part) { seed = Random(seed).next() ^ part; };
  for (const char letter : student) mix(static_cast<unsigned char>(letter));
  mix(place);
  mix(redraw);
  return Random(Random(seed).next());
}

Exercise draw_at(const SheetPlan& plan, std::string_view student, std::size_t place, unsigned redraw) {
  const Kind& kind = *plan.kinds[place % plan.kinds.size()];
  const unsigned level = plan.levels[place / plan.kinds.size() % plan.levels.size()];
  Random random = stream_for(plan.seed, student, place, redraw);
  Exercise exercise = draw_exercise(kind, level, random);
  exercise.id = fmt::format("q{}", place + 1);
  return exercise;
}

void redraw_repeats(Sheet& sheet, const SheetPlan& plan, const Budget& budget) {
  std::unordered_set<std::string> seen;
  const auto is_new = [&](const Exercise& exercise) {
    return seen.insert(exercise.kind + exercise.model.dump()).second;
  };
  for (Variant& variant : sheet.variants) {
    for (std::size_t place = 0; place < plan.count; ++place) {
      budget.check();
      for (unsigned redraw = 1; !is_new(variant.exercises[place]) && redraw <= most_redraws; ++redraw) {
        variant.exercises[place] = draw_at(plan, variant.student, place, redraw);
      }
    }
  }
}

}  // namespace

Sheet draw_sheet(const SheetPlan& plan, const Budget& budget) {
  const std::vector<std::string> students =
      plan.students.empty() ? std::vector<std::string>{""} : plan.students;
  if (plan.count > most_exercises / students.size()) {
    throw InputError(fmt::format("{} sheets of {} exercises are over the limit of {} exercises in all",
                                 students.size(), plan.count, most_exercises));
  }
  Sheet sheet{plan.title, plan.seed};
  for (const std::string& student : students)
    sheet.variants.push_back({student, std::vector<Exercise>(plan.count)});
  Workers(budget.threads()).for_each(students.size() * plan.count, [&](std::size_t task) {
    budget.check();
    Variant& variant = sheet.variants[task / plan.count];
    variant.exercises[task % plan.count] = draw_at(plan, variant.student, task % plan.count, 0);
  });
  redraw_repeats(sheet, plan, budget);
  return sheet;
}

Sheet exam_copy(Sheet sheet) {
  sheet.seed.reset();
  for (Variant& variant : sheet.variants) {
    for (Exercise& exercise : variant.exercises) exercise.answers.reset();
  }
  return sheet;
}

}  // namespace bayesat::teaching
