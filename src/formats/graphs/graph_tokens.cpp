#include "bayesat/formats/graphs/graph_tokens.hpp"

#include "bayesat/formats/files/text.hpp"

namespace bayesat {
namespace {

using Kind = GraphTokens::Kind;

struct GraphSign {
  std::string_view spelling;
  Kind kind;
};

constexpr GraphSign graph_signs[] = {
    {"->", Kind::forward},
    {"\n", Kind::end_of_statement},
    {";", Kind::end_of_statement},
    {"\r", Kind::end_of_statement},
    {"<--", Kind::backward},
    {"<-", Kind::backward},
    {"-->", Kind::forward},
    {"→", Kind::forward},
    {"←", Kind::backward},
    {"{", Kind::open},
    {"}", Kind::close},
    {",", Kind::comma},
    {"=", Kind::equals},
};

constexpr std::string_view no_break_space = "\u00a0";

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  for (const std::string_view start : starts) {
    if (text.starts_with(start)) return true;
  }
  return false;
}

/// A hyphen belongs to a name, as in `x-ray`, unless it begins an arrow.
bool continues_name(std::string_view text) {
  const char first = text.front();
  if (is_letter(first) || is_digit(first) || first == '_') return true;
  if (first == '-') return text.size() > 1 && (is_letter(text[1]) || is_digit(text[1]));
  if (static_cast<unsigned char>(first) >= 0x80)
    return !starts_with_any(text, {"→", "←", "↔", "–", "—", no_break_space});
  return first > ' ' && std::string_view(".'?!%$@+*^()").find(first) != std::string_view::npos;
}

/// Within quotes, a backslash and what it escapes are one piece.
std::size_t quoted_length(std::string_view text) {
  return text.starts_with("\\\r\n") ? 3 : text.starts_with('\\') ? 2 : 1;
}

}  // namespace

void GraphTokens::take(Kind kind, std::size_t length) {
  kind_ = kind;
  quoted_ = false;
  text_ = rest_.substr(0, length);
  rest_.remove_prefix(length);
}

std::string GraphTokens::name() const {
  std::string name;
  for (std::string_view rest = text_; !rest.empty();) {
    const std::string_view piece = rest.substr(0, quoted_length(rest));
    rest.remove_prefix(piece.size());
    if (piece.back() != '\n' && piece.back() != '\r') name += piece == "\\\"" ? "\"" : piece;
  }
  return name;
}

bool GraphTokens::at_keyword(std::string_view keyword) const {
  return !quoted_ && equal_ignoring_case(text_, keyword);
}

std::size_t GraphTokens::end_of_quote(std::size_t start, bool may_span_lines) const {
  for (std::size_t at = start + 1; at < rest_.size(); at += quoted_length(rest_.substr(at))) {
    if (rest_[at] == '"') return at + 1;
    if (!may_span_lines && (rest_[at] == '\n' || rest_[at] == '\r')) break;
  }
  input_->refuse(&rest_[start], "a quote is not closed");
}

std::size_t GraphTokens::end_of_html(std::size_t start) const {
  for (std::size_t at = start, depth = 0; at < rest_.size(); ++at) {
    if (rest_[at] == '<') ++depth;
    if (rest_[at] == '>' && --depth == 0) return at + 1;
  }
  input_->refuse(&rest_[start], "a '<' is not closed");
}

std::size_t GraphTokens::end_of_attributes() const {
  for (std::size_t at = 1; at < rest_.size();) {
    if (rest_[at] == ']') return at + 1;
    at = rest_[at] == '"' ? end_of_quote(at, true) : rest_[at] == '<' ? end_of_html(at) : at + 1;
  }
  input_->refuse(rest_.data(), "a '[' is not closed");
}

void GraphTokens::skip_ignored() {
  while (!rest_.empty()) {
    std::size_t length = 1;
    if (rest_.front() == '#' || rest_.starts_with("//")) {
      length = std::min(rest_.find_first_of("\r\n"), rest_.size());
    } else if (rest_.front() == '[') {
      length = end_of_attributes();
    } else if (rest_.starts_with("/*")) {
      length = rest_.find("*/", 2);
      if (length == rest_.npos) input_->refuse(rest_.data(), "a comment is not closed");
      length += 2;
    } else if (rest_.starts_with(no_break_space)) {
      length = no_break_space.size();
    } else if (rest_.front() != ' ' && rest_.front() != '\t') {
      return;
    }
    rest_.remove_prefix(length);
  }
}

void GraphTokens::advance() {
  skip_ignored();
  if (rest_.empty()) return take(Kind::end, 0);
  std::size_t length = 0;
  while (length < rest_.size() && rest_.front() != '-' && continues_name(rest_.substr(length))) ++length;
  if (length > 0) return take(Kind::name, length);
  if (rest_.front() == '"') {
    take(Kind::name, end_of_quote(0, false));
    quoted_ = true;
    text_ = text_.substr(1, text_.size() - 2);
    return;
  }
  if (!starts_with_any(rest_, {"<->", "<-->"})) {
    for (const GraphSign& sign : graph_signs) {
      if (rest_.starts_with(sign.spelling)) return take(sign.kind, sign.spelling.size());
    }
  }
  const bool edge = starts_with_any(rest_, {"-", "<", ">", "↔", "–", "—"});
  const char* const place = rest_.data();
  input_->refuse(
      place, in_quotes(take_word(rest_)) + (edge ? " is no arrow: an edge has one direction, -> or <-"
                                                 : " is out of place; put an unusual name in double quotes"));
}

void GraphTokens::skip_line_breaks() {
  while (kind_ == Kind::end_of_statement && text_ != ";") advance();
}

}  // namespace bayesat
