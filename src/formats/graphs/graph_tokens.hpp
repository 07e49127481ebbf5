// The words of a typed graph, and the meaning of its attributes.
#pragma once

#include <optional>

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

/// In square brackets. A few change what a graph means, and the others only how it looks.
struct GraphAttribute {
  std::string_view name;
  std::optional<std::string_view> value;
};

enum class VertexRole { latent, selected, adjusted };

/// As dagitty and DoWhy spell them. Throws InputError for a misspelt role, or one with an unclear value.
std::optional<VertexRole> role_of(const GraphAttribute& attribute, const Input& input);

/// An edge means what Graphviz draws for it.
struct EdgeStyle {
  bool at_head = true;  ///< Where `dir` asks for an arrowhead.
  bool at_tail = false;
  std::string_view head_shape = "normal";
  std::string_view tail_shape = "normal";
  bool invisible = false;  ///< Such an edge only steers the layout.

  void apply(const GraphAttribute& attribute, const Input& input);
};

}  // namespace bayesat
