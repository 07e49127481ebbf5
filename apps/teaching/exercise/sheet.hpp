// Drawing a sheet. Every student gets the same kinds at the same levels, and instances of their own.
#pragma once

#include "bayesat/base/budget.hpp"
#include "bayesat/teaching/exercise/kind.hpp"

namespace bayesat::teaching {

/// Over all students.
inline constexpr std::size_t most_exercises = 100'000;

struct SheetPlan {
  std::string title;
  std::vector<const Kind*> kinds;  ///< Taken in turn.
  std::vector<unsigned> levels;    ///< One for each round of the kinds, in turn.
  std::size_t count = 0;
  std::uint64_t seed = 0;
  /// Distinct. A student's sheet stays as it is when others are added at the end.
  std::vector<std::string> students;
};

/// No question comes twice, unless a kind runs out of new ones. Throws InputError past most_exercises.
Sheet draw_sheet(const SheetPlan& plan, const Budget& budget = Budget());

/// The same questions, and nothing that gives an answer away.
Sheet exam_copy(Sheet sheet);

}  // namespace bayesat::teaching
