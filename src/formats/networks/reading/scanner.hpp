// Tokens of the formats that are plain text. A table of character classes is all that differs between them.
#pragma once

#include <array>
#include <deque>

#include "bayesat/formats/networks/reading/builder.hpp"

namespace bayesat::reading {

struct Syntax {
  enum Class : std::uint8_t { in_word, comment, blank, mark };

  /// `comments` are the characters that start one: `/` for `//` and `/* */`, any other for the rest of a
  /// line.
  constexpr Syntax(std::string_view blanks, std::string_view marks, std::string_view comments) {
    for (std::size_t byte = 0; byte < classes.size(); ++byte)
      classes[byte] = is_space(static_cast<char>(byte)) ? blank : in_word;
    classes[0] = mark;
    for (const unsigned char byte : blanks) classes[byte] = blank;
    for (const unsigned char byte : marks) classes[byte] = mark;
    for (const unsigned char byte : comments) classes[byte] = comment;
  }

  constexpr Class operator()(char letter) const { return classes[static_cast<unsigned char>(letter)]; }

  std::array<Class, 256> classes{};
};

class Scanner {
 public:
  Scanner(const Input& input, const Syntax& syntax, Builder& builder)
      : input_(input),
        syntax_(syntax),
        builder_(builder),
        at_(input.content().data()),
        end_(input.text.data() + input.text.size()) {}

  const Input& input() const { return input_; }
  /// Where the next token starts, past blanks and comments.
  const char* place() {
    while (syntax_(*at_) == Syntax::blank) ++at_;
    if (syntax_(*at_) == Syntax::comment) skip_comments();
    return at_;
  }
  /// The text from here on, blanks and all.
  std::string_view rest() const { return {at_, end_}; }
  void move_to(const char* place) { at_ = place; }
  char peek() { return *place(); }
  bool at_end() { return place() == end_; }

  bool take(char mark) {
    if (peek() != mark) return false;
    ++at_;
    return true;
  }
  void expect(char mark) {
    if (!take(mark)) refuse_for_lack_of(mark);
  }
  /// Takes the next word if it is exactly this, unquoted. Quicker than word() and a comparison.
  bool take(std::string_view wanted) {
    place();
    if (!rest().starts_with(wanted) || syntax_(at_[wanted.size()]) < Syntax::blank) return false;
    at_ += wanted.size();
    return true;
  }
  /// Takes the next word if it is this, in any case.
  bool take_keyword(std::string_view keyword);

  /// A bare word or a quoted one, if one stands next.
  std::optional<std::string_view> try_word() {
    if (peek() == '"') return quoted_word();
    if (syntax_(*at_) == Syntax::mark) return std::nullopt;
    return bare_word();
  }
  /// `expected` is for the message if there is none.
  std::string_view word(std::string_view expected) {
    if (const auto found = try_word()) return *found;
    refuse_token(expected);
  }
  /// Appends the words up to the next mark, and takes that mark if it is `closing`.
  bool take_words(char closing, std::vector<std::string_view>& words);
  /// Skips a word or a mark.
  void skip_token(std::string_view expected);

  /// Takes bare text, blanks and marks included, up to one of `ends`, a comment or the end of the line.
  std::string_view phrase(std::string_view ends);
  /// The beginnings of the text ahead, shortest first, that are known and are followed by one of `ends`.
  std::vector<std::string_view> known_phrases(std::size_t longest, std::string_view ends,
                                              const std::function<bool(std::string_view)>& is_known);
  /// Moves past one of those.
  std::string_view take_phrase(std::string_view known) {
    at_ = known.data() + known.size();
    return known;
  }

  /// Adds numbers to the builder's entries, at most `most` of them, up to the next mark.
  void numbers(std::size_t most = SIZE_MAX);

  /// Takes the text up to the next `;` outside quotes, and the `;`. Comments count only if `with_comments`.
  std::string_view take_statement(bool with_comments);
  /// The text up to the next `closing` character, cut short once it is too long for Builder::reuse.
  std::string_view text_before(char closing) const;

  [[noreturn]] void refuse_token(std::string_view expected);

 private:
  bool comment_starts(const char* at) const {
    return syntax_(*at) == Syntax::comment && (*at != '/' || at[1] == '/' || at[1] == '*');
  }
  [[noreturn]] void refuse_for_lack_of(char mark);
  void skip_comments();
  std::string_view bare_word();
  std::string_view quoted_word();

  const Input& input_;
  const Syntax& syntax_;
  Builder& builder_;
  const char* at_;
  const char* end_;
  const char* noted_until_ = at_;  ///< A comment that is scanned twice is noted once.
  std::deque<std::string> unescaped_;
};

}  // namespace bayesat::reading
