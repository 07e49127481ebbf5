#include "bayesat/teaching/grade/mark.hpp"

#include <fmt/core.h>

#include <array>
#include <set>

#include "bayesat/base/index.hpp"
#include "bayesat/formats/files/text.hpp"
#include "bayesat/number/decimal.hpp"
#include "bayesat/teaching/grade/definitions.hpp"
#include "bayesat/teaching/grade/derivation.hpp"
#include "bayesat/teaching/grade/meaning.hpp"
#include "bayesat/teaching/grade/spelling.hpp"

namespace bayesat::teaching {
namespace {

constexpr unsigned fewest_digits = 3, calculator_digits = 17, misconception_digits = 5;

bool is_plain_number(const Key& key) {
  return key.form == Form::number && !key.verdict_first;
}

void add_roundings(std::map<std::string, Mark>& known, const std::string& fraction, unsigned least,
                   unsigned most, const Mark& mark) {
  const Rational value = parse_rational(fraction);
  for (unsigned digits = least; digits <= most; ++digits) {
    known.emplace(parse_rational(scientific(value, digits)).get_str(), mark);
    // A tie may go either way.
    known.emplace(Rational(-parse_rational(scientific(-value, digits))).get_str(), mark);
  }
}

void add_rounded_right(std::map<std::string, Mark>& known, const std::string& fraction, const Mark& right) {
  add_roundings(known, fraction, fewest_digits, calculator_digits, right);
  // A program that divides in doubles prints a last digit that need not be the nearest.
  const Rational value = parse_rational(fraction);
  if (bit_length(value.get_num()) > 53 || bit_length(value.get_den()) > 53) return;
  known.emplace(
      parse_rational(fmt::format("{}", value.get_num().get_d() / value.get_den().get_d())).get_str(), right);
}

/// Names an assignment on which two truth tables differ.
std::string counterexample(const Key& key, const std::string& table) {
  const std::string wanted = meaning(key, key.right[0]);
  const std::size_t row = first_difference(table, wanted);
  return fmt::format(" Under {} your output is {}, but the formula is {}.", assignment_text(key, row),
                     table[row] == '1', wanted[row] == '1');
}

}  // namespace

std::string_view name(Outcome outcome) {
  return std::array{"right", "wrong", "unreadable", "blank"}[index(outcome)];
}

std::map<std::string, Mark> known_answers(const Key& key) {
  std::map<std::string, Mark> known;
  if (key.form == Form::derivation) return known;
  const Mark right{Outcome::right, "Right."};
  const bool rounds = is_plain_number(key) && key.may_round;
  for (const std::string& answer : key.right) known.emplace(meaning(key, answer), right);
  if (rounds) add_rounded_right(known, meaning(key, key.right[0]), right);
  for (const Misconception& cause : key.misconceptions) {
    const Mark wrong{Outcome::wrong, cause.feedback, cause.name};
    for (const std::string& answer : cause.answers) {
      const std::string meant = meaning(key, answer);
      known.emplace(meant, wrong);
      if (rounds) add_roundings(known, meant, fewest_digits, misconception_digits, wrong);
    }
  }
  if (const std::string exact = meaning(key, key.right[0]);
      is_plain_number(key) && exact.find('/') != exact.npos) {
    const char* advice = rounds ? "Close, but rounded too far: keep three significant digits."
                                : "Close, but rounded: give the exact value.";
    add_roundings(known, exact, 2, misconception_digits, {Outcome::wrong, advice, "rounded"});
  }
  return known;
}

void drop_coincidences(Key& key) {
  if (key.misconceptions.empty()) return;
  std::set<std::string> taken;
  const auto is_taken = [&](const std::string& answer) {
    std::string meant = meaning(key, answer);
    if (key.may_round) meant = scientific(parse_rational(meant), fewest_digits);
    return !taken.insert(std::move(meant)).second;
  };
  for (const std::string& answer : key.right) is_taken(answer);
  for (Misconception& cause : key.misconceptions) std::erase_if(cause.answers, is_taken);
  std::erase_if(key.misconceptions, [](const Misconception& cause) { return cause.answers.empty(); });
}

Marker::Marker(Key key) : key_(std::move(key)), known_(known_answers(key_)) {
  if (mark(key_.right[0]).outcome != Outcome::right) throw Unreadable("Its own answer is not right.");
}

Mark Marker::mark(std::string_view answer) const {
  if (answer.size() > longest_answer) return {Outcome::unreadable, "This answer is too long."};
  if (trimmed(respelt(answer)).empty()) return {Outcome::blank, "No answer."};
  try {
    return mark_readable(answer);
  } catch (const Unreadable& cause) {
    return {Outcome::unreadable, cause.what()};
  }
}

Mark Marker::mark_readable(std::string_view answer) const {
  if (key_.form == Form::derivation) return mark_derivation(key_, answer);
  const std::string meant = meaning(key_, answer);
  const auto found = known_.find(meant);
  Mark mark = found == known_.end() ? Mark{Outcome::wrong, key_.otherwise} : found->second;
  if (key_.form == Form::reduction && mark.outcome == Outcome::wrong)
    mark.feedback += counterexample(key_, meant);
  return mark;
}

}  // namespace bayesat::teaching
