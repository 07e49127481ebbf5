// The words of a typed graph.
#pragma once

#include "bayesat/formats/input.hpp"

namespace bayesat {

class GraphTokens {
 public:
  enum class Kind {
    name,
    forward,
    backward,
    both_ways,
    open,
    close,
    open_list,
    close_list,
    comma,
    equals,
    end_of_statement,
    end
  };

  explicit GraphTokens(const Input& input) : input_(&input), rest_(input.content()) { advance(); }

  Kind kind() const { return kind_; }
  bool at_arrow() const {
    return kind_ == Kind::forward || kind_ == Kind::backward || kind_ == Kind::both_ways;
  }
  /// A name without its quotes. It points into the input.
  std::string_view text() const { return text_; }
  /// The same with DOT's escapes undone: a backslash before a quote or a line break.
  std::string name() const;
  /// DOT's keywords count in any case, and not in quotes.
  bool at_keyword(std::string_view keyword) const;

  /// Skips blanks and comments.
  void advance();
  void skip_line_breaks();
  [[noreturn]] void refuse(const std::string& cause) const { input_->refuse(text_.data(), cause); }

 private:
  void take(Kind kind, std::size_t length);
  void skip_ignored();
  void take_quoted();
  /// A word within square brackets, where a value may be a negative number, a colour or an HTML label.
  void take_attribute_word();
  [[noreturn]] void refuse_sign();

  const Input* input_;
  std::string_view rest_;
  std::string_view text_;
  Kind kind_ = Kind::end;
  char quote_ = 0;  ///< The one that the name stood in.
  bool in_list_ = false;
};

}  // namespace bayesat
