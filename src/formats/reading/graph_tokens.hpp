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

  /// Skips blanks, comments, and attributes in square brackets.
  void advance();
  void skip_line_breaks();
  [[noreturn]] void refuse(const std::string& cause) const { input_->refuse(text_.data(), cause); }

 private:
  void take(Kind kind, std::size_t length);
  void skip_ignored();
  /// The position after the quote that closes the one at `start`.
  std::size_t end_of_quote(std::size_t start);

  const Input* input_;
  std::string_view rest_;
  std::string_view text_;
  Kind kind_ = Kind::end;
};

}  // namespace bayesat
