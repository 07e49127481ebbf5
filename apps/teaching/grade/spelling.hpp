// The many ways to type one thing. These tables also go into each HTML page, whose script reads by them.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bayesat::teaching {

/// In bytes. The longest model answer has about 300.
inline constexpr std::size_t longest_answer = 4000;

/// An answer that says nothing definite. It costs its own mark, and no more.
class Unreadable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

using Replacements = std::vector<std::pair<std::string_view, std::string_view>>;

/// Applied in order, anywhere in the text.
const Replacements& sign_spellings();
/// Applied to whole words.
const Replacements& word_spellings();
/// Words that mean nothing in a list of names.
const std::vector<std::string_view>& filler_words();

/// In lower case, with one spelling for each sign and word, and only spaces for white space.
std::string respelt(std::string_view answer);

/// Runs of letters and digits, and each other character but the space.
std::vector<std::string_view> tokens_of(std::string_view text);
bool is_word(std::string_view token);
std::vector<std::string_view> words_of(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

/// The positions among `names` that a word stands for: one name, or one-letter names run together.
/// Throws Unreadable.
std::vector<std::size_t> names_in(std::string_view word, const std::vector<std::string>& names);
/// The same for all the words of a text, but fillers.
std::vector<std::size_t> listed_names(std::string_view text, const std::vector<std::string>& names);
bool is_filler(std::string_view word);

}  // namespace bayesat::teaching
