// The stored sheet. docs/teaching.md describes the format, which every later release must read: members may
// be added within a version, and none may change its meaning. tests/inputs/sheets holds one of each version.
#pragma once

#include "bayesat/formats/input.hpp"
#include "bayesat/teaching/exercise/exercise.hpp"
#include "bayesat/teaching/grade/mark.hpp"

namespace bayesat::teaching {

inline constexpr std::int64_t sheet_version = 1;

Json key_json(const Key& key);

/// Fills in the last members of the key, which are not stored with it since the exercise has them.
void add_context(Key& key, const Json& model, std::string_view solution);

Json sheet_json(const Sheet& sheet);

struct StoredExercise {
  std::string id;
  std::string kind;
  Marker marker;
};

struct StoredVariant {
  std::string student;
  std::vector<StoredExercise> exercises;
};

/// What marking needs of a sheet. There is a variant, and all have the same ids in the same order.
using StoredSheet = std::vector<StoredVariant>;

/// Throws InputError, also for an exam copy.
StoredSheet read_sheet(const Input& input, const Budget& budget = Budget());

}  // namespace bayesat::teaching
