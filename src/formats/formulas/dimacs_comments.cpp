// Tells directives from prose. A directive that is taken for prose changes the count in silence, while prose
// that is taken for a directive only gets a file refused. So a comment that has a directive's shape, which is
// keywords and then nothing but numbers, is never passed over if its keywords are close to a known one's.
#include <algorithm>

#include "bayesat/base/suggest.hpp"
#include "bayesat/formats/files/text.hpp"
#include "bayesat/formats/formulas/dimacs_directives.hpp"

namespace bayesat {
namespace {

bool starts_like_number(std::string_view word) {
  const std::size_t digit = word.find_first_not_of("+-.(");
  return digit != word.npos && is_digit(word[digit]);
}

/// Whether a slip or two of typing could have made the word from the keyword.
bool resembles(std::string_view word, const std::string& keyword) {
  return equal_ignoring_case(word.substr(0, 1), keyword.substr(0, 1)) &&
         !suggestion(word, {&keyword, 1}).empty();
}

bool looks_like_directive(std::string_view comment) {
  const auto first_digit =
      static_cast<std::size_t>(std::ranges::find_if(comment, is_digit) - comment.begin());
  std::size_t numbers = 0;
  std::string_view last, rest = comment.substr(first_digit);
  for (std::string_view word; !(word = take_word(rest)).empty(); last = word, ++numbers) {
    if (!starts_like_number(word)) return false;
  }
  if (numbers == 0) return false;
  std::string keywords;
  std::ranges::copy_if(comment.substr(0, first_digit), std::back_inserter(keywords), is_letter);
  if (keywords.size() > 8 && (resembles(keywords, "mustmultiplyby") || resembles(keywords, "mustshiftby")))
    return true;
  const bool closed = numbers > 1 && last == "0";
  const bool after_p = is_any_of(keywords.substr(0, 1), {"p"});
  const std::string_view name = std::string_view(keywords).substr(after_p ? 1 : 0);
  if (is_any_of(take_word(comment), {"p"})) {
    // The header of the problem that the formula was made from.
    if (is_any_of(name, {"cnf", "wcnf", "pcnf", "edge", "edges", "col", "sat", "tw"})) return false;
    if (closed || resembles(name, "show")) return true;
  }
  if (numbers > 1 && (resembles(name, "weight") || is_any_of(name, {"w", "wt"})))
    return closed || after_p || last.find_first_of("./") != last.npos;
  return closed && (resembles(name, "show") || resembles(keywords, "projection") ||
                    is_any_of(name, {"ind", "inds", "idn", "indep", "independent", "independentsupport", "vp",
                                     "r", "sampling", "samplingset"}) ||
                    is_any_of(keywords, {"proj", "project"}));
}

}  // namespace

DirectiveLine classify_comment(std::string_view comment) {
  using enum Directive;
  // Text that was pasted from a web page can have no-break spaces between a directive's words.
  if (comment.find(no_break_space) != comment.npos) {
    std::string plain(comment);
    replace_all(plain, no_break_space, "  ");
    return {classify_comment(plain).kind == prose ? prose : unknown, comment};
  }
  std::string_view after_first = comment;
  const std::string_view first = take_word(after_first);
  std::string_view rest = after_first;
  const std::string_view second = take_word(rest);
  if (first.empty() || !is_letter(first.front())) return {prose, comment};
  const auto is = equal_ignoring_case;
  if (is(first, "p")) {
    if (is(second, "weight")) return {weight, rest};
    if (is(second, "show")) return {show, rest};
    if (is(second, "optshow")) return {optional_show, rest};
    if (is(second, "exist")) return {hidden, rest};
  }
  if (is(first, "t") && !second.empty() && is_letter(second.front()) &&
      (trimmed(rest).empty() || is_any_of(second, {"mc", "wmc", "pmc", "pwmc", "wpmc"}))) {
    return {type, after_first};
  }
  if (is(first, "ind") && !second.empty() && !is_letter(second.front())) return {show, after_first};
  const bool ends_with_zero = trimmed(comment).ends_with(" 0");
  const std::string_view third = take_word(rest);
  if (starts_like_number(second) && starts_like_number(third)) {
    if (is(first, "weights")) return {weight_list, after_first};
    if (is(first, "red") && ends_with_zero) return {redundant, after_first};
    if (is(first, "max") && ends_with_zero) return {maximise, after_first};
  }
  if (is(first, "must") && is(third, "by") && (first == "MUST" || starts_like_number(trimmed(rest)))) {
    if (resembles(second, "multiply")) return {multiply, rest};
    if (is(second, "shift")) return {shift, rest};
  }
  return {looks_like_directive(comment) ? unknown : prose, comment};
}

}  // namespace bayesat
