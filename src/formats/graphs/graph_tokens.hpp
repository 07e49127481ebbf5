// The words of a typed graph.
#pragma once

#include "bayesat/formats/input.hpp"

namespace bayesat {

class GraphTokens {
 public:
  enum class Kind { name, forward, backward, open, close, comma, equals, end_of_statement, end };

  explicit GraphTokens(const Input& input) : input_(&input), rest_(input.content()) { advance(); }

  Kind kind() const { return kind_; }
  bool at_arrow() const { return kind_ == Kind::forward || kind_ == Kind::backward; }
  /// A name without its quotes. It points into the input.
  std::string_view text() const { return text_; }
  /// The same with DOT's escapes undone: a backslash before a quote or a line break.
  std::string name() const;
  /// DOT's keywords count in any case, and not in quotes.
  bool at_keyword(std::string_view keyword) const;

  /// Skips blanks, comments, and attributes in square brackets.
  void advance();
  void skip_line_breaks();
  [[noreturn]] void refuse(const std::string& cause) const { input_->refuse(text_.data(), cause); }

 private:
  void take(Kind kind, std::size_t length);
  void skip_ignored();
  /// The position after the quote that closes the one at `start`.
  std::size_t end_of_quote(std::size_t start, bool may_span_lines) const;
  /// The position after the `>` that closes the `<` of an HTML label at `start`.
  std::size_t end_of_html(std::size_t start) const;
  std::size_t end_of_attributes() const;

  const Input* input_;
  std::string_view rest_;
  std::string_view text_;
  Kind kind_ = Kind::end;
  bool quoted_ = false;
};

}  // namespace bayesat
