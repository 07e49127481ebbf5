#include "bayesat/formats/networks/reading/scanner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace bayesat::reading {

void Scanner::skip_comments() {
  while (comment_starts(at_)) {
    std::string_view text = rest();
    if (text.starts_with("/*")) {
      const std::size_t close = text.find("*/", 2);
      if (close == std::string_view::npos) input_.refuse(at_, "this comment is never closed");
      at_ += close + 2;
    } else {
      const std::string_view comment = take_line(text).substr(*at_ == '/' ? 2 : 1);
      if (at_ >= noted_until_) {
        builder_.add_comment(at_, comment);
        noted_until_ = text.data();
      }
      at_ = text.data();
    }
    while (syntax_(*at_) == Syntax::blank) ++at_;
  }
}

std::string_view Scanner::bare_word() {
  const char* const start = at_;
  const char* end = start;
  for (;; ++end) {
    while (syntax_(*end) == Syntax::in_word) ++end;
    if (syntax_(*end) != Syntax::comment || comment_starts(end)) break;
  }
  at_ = end;
  return {start, end};
}

std::string_view Scanner::quoted_word() {
  const auto escapes = [](const char* at) { return at[0] == '\\' && (at[1] == '"' || at[1] == '\\'); };
  const char* const start = ++at_;
  bool has_escapes = false;
  for (; *at_ != '"'; ++at_) {
    if (at_ == end_) input_.refuse(start, "this quote is never closed");
    if (!escapes(at_)) continue;
    has_escapes = true;
    ++at_;
  }
  const char* const end = at_++;
  if (!has_escapes) return {start, end};
  std::string& text = unescaped_.emplace_back();
  for (const char* at = start; at != end; ++at) text += escapes(at) ? *++at : *at;
  return text;
}

bool Scanner::take_keyword(std::string_view keyword) {
  if (take(keyword)) return true;
  if ((*at_ | 0x20) != (keyword.front() | 0x20)) return false;
  const char* const start = at_;
  if (equal_ignoring_case(bare_word(), keyword)) return true;
  at_ = start;
  return false;
}

bool Scanner::take_words(char closing, std::vector<std::string_view>& words) {
  while (const auto found = try_word()) words.push_back(*found);
  return take(closing);
}

void Scanner::skip_token(std::string_view expected) {
  if (at_end()) refuse_token(expected);
  if (!try_word()) ++at_;
}

std::string_view Scanner::phrase(std::string_view ends) {
  const char* const start = place();
  while (*at_ != '\0' && *at_ != '\n' && *at_ != '\r' && ends.find(*at_) == ends.npos) {
    // Neither `10%` nor `http://` starts a comment.
    if (comment_starts(at_) && (is_space(at_[-1]) || (*at_ == '/' && at_[-1] != ':'))) break;
    ++at_;
  }
  return trimmed({start, at_});
}

std::vector<std::string_view> Scanner::known_phrases(std::size_t longest, std::string_view ends,
                                                     const std::function<bool(std::string_view)>& is_known) {
  std::vector<std::string_view> phrases;
  const char* const start = place();
  const bool blank_ends = ends.find(' ') != ends.npos;
  for (const char* end = start + 1; end <= start + std::min(longest, rest().size()); ++end) {
    if (is_space(end[-1])) continue;
    const char* next = end;
    while (is_space(*next)) ++next;
    if (ends.find(*next) == ends.npos && !(blank_ends && next != end)) continue;
    builder_.allowance().spend(next - start);
    if (is_known({start, end})) phrases.emplace_back(start, end);
  }
  builder_.allowance().spend(longest);
  return phrases;
}

void Scanner::numbers(std::size_t most) {
  Entries& entries = builder_.entries();
  const Syntax& syntax = syntax_;
  const auto ends_word = [&syntax](char letter) { return syntax(letter) >= Syntax::blank; };
  const std::size_t allowed = most;
  while (most > 0 && syntax(peek()) != Syntax::mark) {
    const char* at = at_;
    for (; most > 0 && entries.add_ordinary(at, ends_word); --most) {
      while (syntax(*at) == Syntax::blank) ++at;
    }
    if (std::exchange(at_, at) != at) continue;
    const std::string_view text = bare_word();
    input_.at(at, [&] { entries.add(text); });
    --most;
  }
  builder_.allowance().spend(allowed - most);
}

std::string_view Scanner::take_statement(bool with_comments) {
  const char* const start = at_;
  while (*at_ != ';') {
    if (at_ == end_) input_.refuse(start, "this statement lacks its ';'");
    if (*at_ == '"') {
      quoted_word();
    } else if (with_comments && comment_starts(at_)) {
      skip_comments();
    } else {
      ++at_;
    }
  }
  return {start, at_++};
}

std::string_view Scanner::text_before(char closing) const {
  const std::string_view near = rest().substr(0, Builder::longest_reused + 1);
  return near.substr(0, near.find(closing));
}

void Scanner::refuse_for_lack_of(char mark) {
  refuse_token(std::string{'\'', mark, '\''});
}

void Scanner::refuse_token(std::string_view expected) {
  if (at_end())
    input_.refuse(end_ - 1, fmt::format("expected {}, but the file ends; it may be truncated", expected));
  const char* const start = at_;
  const std::string_view found = syntax_(*at_) == Syntax::mark ? std::string_view(at_, 1) : bare_word();
  input_.refuse(start, fmt::format("expected {}, but found {}", expected, in_quotes(found)));
}

}  // namespace bayesat::reading
