// Marking one answer. An exercise is worth one mark, for an answer that is wholly right.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "bayesat/teaching/grade/key.hpp"

namespace bayesat::teaching {

enum class Outcome { right, wrong, unreadable, blank };

std::string_view name(Outcome outcome);

struct Mark {
  Outcome outcome = Outcome::blank;
  std::string feedback;
  std::string misconception;  ///< Its name, if the key knows the cause.
};

/// By meaning, every answer that the key knows; where two share a meaning, the earlier stands.
/// Throws Unreadable if the key is damaged.
std::map<std::string, Mark> known_answers(const Key& key);

/// Removes the wrong answers that happen to be right in this exercise, or that an earlier cause explains.
void drop_coincidences(Key& key);

class Marker {
 public:
  /// Throws Unreadable if the key is damaged.
  explicit Marker(Key key);

  Mark mark(std::string_view answer) const;

 private:
  Mark mark_readable(std::string_view answer) const;

  Key key_;
  std::map<std::string, Mark> known_;
};

}  // namespace bayesat::teaching
