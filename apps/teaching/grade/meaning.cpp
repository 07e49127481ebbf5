#include "bayesat/teaching/grade/meaning.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "bayesat/base/error.hpp"
#include "bayesat/formats/files/text.hpp"
#include "bayesat/number/decimal.hpp"
#include "bayesat/teaching/grade/definitions.hpp"
#include "bayesat/teaching/grade/spelling.hpp"

namespace bayesat::teaching {
namespace {

bool is_verdict(std::string_view word) {
  return word == "yes" || word == "no";
}

/// "not open" becomes "closed", and so on. A `!` right after a word is only punctuation.
std::string with_negations_applied(std::string_view text) {
  constexpr std::array<std::string_view, 4> opposites{"yes", "no", "open", "closed"};
  std::string result;
  while (!text.empty()) {
    const char sign = text.front();
    text.remove_prefix(1);
    const bool exclaims = sign == '!' && !result.empty() && is_word(result.substr(result.size() - 1));
    const auto next = sign == '!' && !exclaims ? tokens_of(text) : std::vector<std::string_view>();
    const auto* const found = next.empty() ? opposites.end() : std::ranges::find(opposites, next[0]);
    if (found == opposites.end()) {
      result += exclaims ? ' ' : sign;
    } else {
      result += opposites.at(static_cast<std::size_t>(found - opposites.begin()) ^ 1);
      text.remove_prefix(text.find(*found) + found->size());
    }
  }
  return result;
}

/// Removes a leading yes or no, with the punctuation after it. Empty if there is none.
std::string take_verdict(std::string_view& text) {
  const std::vector<std::string_view> words = words_of(text);
  if (words.empty() || !is_verdict(words[0])) return "";
  if (std::ranges::all_of(words, is_verdict) && words.size() > 1)
    throw Unreadable("Choose one of yes and no.");
  text.remove_prefix(static_cast<std::size_t>(words[0].data() - text.data()) + words[0].size());
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" ,;:.")));
  return std::string(words[0]);
}

std::optional<Rational> decimal_in(std::string_view text) {
  std::string number(trimmed(text));
  std::ranges::replace(number, ',', '.');
  // At most two digits of exponent, so that no answer is costly.
  const std::size_t exponent = std::min(number.size(), number.find('e'));
  if (std::ranges::count_if(std::string_view(number).substr(exponent), is_digit) > 2) return {};
  try {
    return parse_rational(number);
  } catch (const InputError&) {
    return {};
  }
}

std::optional<Rational> quotient_in(std::string_view text) {
  text = trimmed(text);
  if (text.ends_with('.')) text.remove_suffix(1);
  const bool percent = text.ends_with('%');
  if (percent) text.remove_suffix(1);
  const std::vector<std::string_view> parts = split(text, '/');
  const std::optional<Rational> top = decimal_in(parts[0]);
  const std::optional<Rational> bottom = parts.size() == 2 ? decimal_in(parts[1]) : Rational(1);
  if (parts.size() > 2 || !top || !bottom || *bottom == 0) return {};
  return Rational(*top / *bottom / (percent ? 100 : 1));
}

/// In "Pr(A=1) = 27/58 = 0.47", the first side that is a number counts.
std::string number_meaning(std::string_view text) {
  for (const std::string_view side : split(text, '=')) {
    if (const auto number = quotient_in(side)) return number->get_str();
  }
  throw Unreadable("This is no number. Write one like 0.27, 27/100 or 27%.");
}

std::string spell(const std::vector<std::size_t>& positions) {
  std::string text;
  for (const std::size_t position : positions) text += (text.empty() ? "" : ",") + std::to_string(position);
  return text;
}

std::string list_meaning(const Key& key, std::string_view text) {
  text = split(text, '=').back();
  std::vector<std::size_t> names = listed_names(text, key.names);
  if (names.empty() && text.find('{') == std::string_view::npos) throw Unreadable("This names no vertex.");
  if (key.form == Form::set) {
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
  }
  if (key.form == Form::path && !names.empty() && names.front() > names.back()) std::ranges::reverse(names);
  return spell(names);
}

/// The types, then the states, each in the order of the path. A label belongs to the name before it, or to
/// the name after it if the answer ends in a name.
std::string valves_meaning(const Key& key, std::string_view text) {
  constexpr std::array<std::string_view, 5> labels{"sequential", "divergent", "convergent", "open", "closed"};
  const auto label = [&](std::string_view word) {
    return static_cast<std::size_t>(std::ranges::find(labels, word) - labels.begin());
  };
  std::vector<std::string_view> words = words_of(text);
  std::erase_if(words,
                [&](std::string_view word) { return label(word) == labels.size() && is_filler(word); });
  const bool names_follow = !words.empty() && label(words.back()) == labels.size();
  if (names_follow) std::ranges::reverse(words);
  std::vector<std::pair<std::size_t, std::size_t>> placed;
  std::size_t owner = 0;
  for (const std::string_view word : words) {
    if (label(word) == labels.size()) {
      owner = names_in(word, key.names).back();
    } else {
      placed.emplace_back(owner + (label(word) < 3 ? 0 : key.names.size()), label(word));
    }
  }
  if (placed.empty()) throw Unreadable("Call each valve sequential, divergent or convergent.");
  std::ranges::stable_sort(placed, {}, &std::pair<std::size_t, std::size_t>::first);
  std::vector<std::size_t> in_order(placed.size());
  std::ranges::transform(placed, in_order.begin(), &std::pair<std::size_t, std::size_t>::second);
  return spell(in_order);
}

std::string body_meaning(const Key& key, std::string_view text) {
  if (key.form == Form::number) return number_meaning(text);
  if (key.form == Form::reduction) return truth_table(key, text);
  if (text.find('!') != std::string_view::npos) throw Unreadable("Say what holds, without 'not'.");
  if (key.form == Form::valves) return valves_meaning(key, text);
  return list_meaning(key, text);
}

}  // namespace

std::string meaning(const Key& key, std::string_view answer) {
  const std::string text =
      key.form == Form::reduction ? respelt(answer) : with_negations_applied(respelt(answer));
  std::string_view rest = text;
  if (key.form != Form::verdict && key.form != Form::path && !key.verdict_first)
    return body_meaning(key, rest);
  std::string verdict = take_verdict(rest);
  if (verdict.empty() && key.form == Form::path) return "no " + body_meaning(key, rest);
  if (verdict.empty()) throw Unreadable("Begin with yes or no.");
  const bool ends_here = key.form == Form::verdict || (key.form == Form::path && verdict == "yes");
  return ends_here || words_of(rest).empty() ? verdict : verdict + " " + body_meaning(key, rest);
}

}  // namespace bayesat::teaching
