// The words and signs that answers are made of. These tables also go into each HTML page, whose script reads
// by them. A word that is in none of them, and is no vertex's name, sends its answer to the teacher.
#pragma once

#include <span>
#include <string_view>

namespace bayesat::teaching {

/// What an answer is about. A phrase may mean one thing in a number, and another in a path.
namespace topic {
enum : unsigned {
  numbers = 1U << 0,
  verdicts = 1U << 1,
  graph_reasons = 1U << 2,  ///< Why a d-separation or an I-equivalence holds or fails.
  paths = 1U << 3,
  sets = 1U << 4,
  orders = 1U << 5,
  valves = 1U << 6,
  derivations = 1U << 7,
  gates = 1U << 8,
};
}  // namespace topic

struct Sign {
  std::string_view typed, plain;
};

/// Replaces each of some phrases by `result`. Spaces divide tokens, and " | " divides phrases.
///
/// Words in capitals are tokens that no student can type, since answers are read in lower case. In a phrase,
/// NAME matches one letter, WORD any word, NUM a number and GROUP anything in parentheses. BEGIN and END
/// match the answer's ends. In the result, $1 stands for the first token that was matched, and so on.
struct Rewrite {
  unsigned topics;
  std::string_view result, phrases;
};

/// Replaced in this order, before the text is cut into tokens.
std::span<const Sign> signs();
/// The first pass over the tokens, which gives all the words for one thing the same token.
std::span<const Rewrite> synonyms();
/// The second pass, which settles what depends on a token's neighbours.
std::span<const Rewrite> idioms();

}  // namespace bayesat::teaching
