#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bayesat/formats/json.hpp"
#include "bayesat/teaching/export/document.hpp"
#include "bayesat/teaching/grade/key.hpp"

namespace bayesat::teaching {

inline constexpr unsigned levels = 3;

/// All that would give an exercise away. An exam copy lacks it, so no export can leak it.
struct Answers {
  Key key;
  std::vector<std::string> hints;
  Document solution;
};

/// Its text is marked up as in document.hpp, but for the key's, which is plain.
struct Exercise {
  Json model;  ///< The network or formula, and what is asked of it, for other programs.
  Document question;
  std::string how_to_answer;
  std::optional<Answers> answers;

  // The sheet fills in the rest.
  std::string id;
  std::string kind;
  std::string title;
  unsigned level = 0;
};

/// One student's exercises. Without a roster there is one variant, with no name.
struct Variant {
  std::string student;
  std::vector<Exercise> exercises;
};

struct Sheet {
  std::string title;
  std::optional<std::uint64_t> seed;  ///< An exam copy lacks it too, since it would give the answers.
  std::vector<Variant> variants;

  bool is_exam() const { return !seed; }
};

}  // namespace bayesat::teaching
