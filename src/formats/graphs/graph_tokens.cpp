#include "bayesat/formats/graphs/graph_tokens.hpp"

#include <vector>

#include "bayesat/base/suggest.hpp"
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
    {"<->", Kind::both_ways},
    {"<-->", Kind::both_ways},
    {"↔", Kind::both_ways},
    {"<--", Kind::backward},
    {"<-", Kind::backward},
    {"-->", Kind::forward},
    {"→", Kind::forward},
    {"←", Kind::backward},
    {"{", Kind::open},
    {"}", Kind::close},
    {"[", Kind::open_list},
    {"]", Kind::close_list},
    {",", Kind::comma},
    {"=", Kind::equals},
};

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  for (const std::string_view start : starts) {
    if (text.starts_with(start)) return true;
  }
  return false;
}

/// With a dash, with dagitty's `@` for an unknown end, or with a character from Unicode's blocks of arrows.
bool starts_like_edge(std::string_view text) {
  return starts_with_any(
      text, {"-", "<", ">", "@-", "–", "—", "−", "\xE2\x86", "\xE2\x87", "\xE2\x9E", "\xE2\x9F"});
}

/// A hyphen belongs to a name, as in `x-ray`, unless it begins an arrow.
bool continues_name(std::string_view text) {
  const char first = text.front();
  if (is_letter(first) || is_digit(first) || first == '_') return true;
  if (first == '-') return text.size() > 1 && (is_letter(text[1]) || is_digit(text[1]));
  if (static_cast<unsigned char>(first) >= 0x80)
    return !starts_like_edge(text) && !starts_with_any(text, {"“", "„", "‘", no_break_space});
  if (text.starts_with("@-")) return false;
  return first > ' ' && std::string_view(".'?!%$@+*^()").find(first) != std::string_view::npos;
}

/// Within quotes, a backslash and what it escapes are one piece.
std::size_t quoted_length(std::string_view text) {
  return text.starts_with("\\\r\n") ? 3 : text.starts_with('\\') ? 2 : 1;
}

}  // namespace

void GraphTokens::take(Kind kind, std::size_t length) {
  kind_ = kind;
  quote_ = 0;
  text_ = rest_.substr(0, length);
  rest_.remove_prefix(length);
}

std::string GraphTokens::name() const {
  std::string name;
  for (std::string_view rest = text_; !rest.empty();) {
    const std::string_view piece = rest.substr(0, quoted_length(rest));
    rest.remove_prefix(piece.size());
    if (piece.back() != '\n' && piece.back() != '\r')
      name += piece.substr(piece.back() == quote_ ? piece.size() - 1 : 0);
  }
  return name;
}

bool GraphTokens::at_keyword(std::string_view keyword) const {
  return quote_ == 0 && equal_ignoring_case(text_, keyword);
}

void GraphTokens::take_quoted() {
  const char quote = rest_.front();
  std::size_t at = 1;
  for (;; at += quoted_length(rest_.substr(at))) {
    if (at >= rest_.size() || (!in_list_ && (rest_[at] == '\n' || rest_[at] == '\r')))
      input_->refuse(rest_.data(), "a quote is not closed");
    const bool is_apostrophe = quote == '\'' && at + 1 < rest_.size() && is_letter(rest_[at + 1]);
    if (rest_[at] == quote && !is_apostrophe) break;
  }
  take(Kind::name, at + 1);
  quote_ = quote;
  text_ = text_.substr(1, at - 1);
  if (!in_list_ && trimmed(rest_).starts_with('+'))
    refuse("names joined with '+' are not read; write the whole name in one pair of quotes");
}

void GraphTokens::take_attribute_word() {
  if (rest_.front() != '<')
    return take(Kind::name, std::min(rest_.find_first_of(" \t\r\n,;=]\"", 1), rest_.size()));
  for (std::size_t at = 0, depth = 0; at < rest_.size(); ++at) {
    if (rest_[at] == '<') ++depth;
    if (rest_[at] == '>' && --depth == 0) return take(Kind::name, at + 1);
  }
  input_->refuse(rest_.data(), "a '<' is not closed");
}

void GraphTokens::refuse_sign() {
  const bool edge = starts_like_edge(rest_);
  const char* const place = rest_.data();
  input_->refuse(place, in_quotes(take_word(rest_)) +
                            (edge ? " is no arrow: an edge is ->, <- or <->"
                                  : " is out of place; put an unusual name in straight double quotes"));
}

void GraphTokens::skip_ignored() {
  while (!rest_.empty()) {
    std::size_t length = 1;
    if ((rest_.front() == '#' && !in_list_) || rest_.starts_with("//")) {
      length = std::min(rest_.find_first_of("\r\n"), rest_.size());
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
  if (rest_.front() == '"' || rest_.front() == '\'') return take_quoted();
  if (in_list_ && std::string_view("\r\n,;=]").find(rest_.front()) == std::string_view::npos)
    return take_attribute_word();
  std::size_t length = 0;
  while (length < rest_.size() && rest_.front() != '-' && continues_name(rest_.substr(length))) ++length;
  if (length > 0) return take(Kind::name, length);
  if (rest_.starts_with("<-@")) refuse_sign();
  for (const GraphSign& sign : graph_signs) {
    if (!rest_.starts_with(sign.spelling)) continue;
    if (sign.kind == Kind::open_list || sign.kind == Kind::close_list)
      in_list_ = sign.kind == Kind::open_list;
    return take(sign.kind, sign.spelling.size());
  }
  refuse_sign();
}

void GraphTokens::skip_line_breaks() {
  while (kind_ == Kind::end_of_statement && text_ != ";") advance();
}

std::optional<VertexRole> role_of(const GraphAttribute& attribute, const Input& input) {
  const auto& [name, value] = attribute;
  if (is_any_of(name, {"observed"}) && value && is_any_of(*value, {"no", "false", "0"}))
    return VertexRole::latent;
  std::optional<VertexRole> role;
  if (is_any_of(name, {"latent", "unobserved", "hidden", "l", "u"})) role = VertexRole::latent;
  if (is_any_of(name, {"selected", "s"})) role = VertexRole::selected;
  if (is_any_of(name, {"adjusted", "a"})) role = VertexRole::adjusted;
  if (!value && !role && name.size() > 3 && !is_any_of(name, {"observed"})) {
    static const std::vector<std::string> roles{"latent", "unobserved", "selected", "adjusted"};
    if (const std::string advice = suggestion(name, roles); !advice.empty())
      input.refuse(place_of(name), "unknown attribute " + in_quotes(name) + advice);
  }
  if (!role || !value || value->empty() || is_any_of(*value, {"true", "yes", "1"})) return role;
  if (name.size() == 1) return std::nullopt;  // A number of the user's own, such as a=3.
  input.refuse(place_of(name), "dagitty takes " + in_quotes(name) +
                                   " as set, whatever its value; write it without a value, or leave it out");
}

void EdgeStyle::apply(const GraphAttribute& attribute, const Input& input) {
  const std::string_view name = attribute.name, value = attribute.value.value_or("");
  if (is_any_of(name, {"dir"})) {
    if (!is_any_of(value, {"forward", "back", "both", "none", ""}))
      input.refuse(place_of(name), "'dir' is forward, back, both or none, and not " + in_quotes(value));
    at_head = is_any_of(value, {"forward", "both", ""});
    at_tail = is_any_of(value, {"back", "both"});
  }
  if (is_any_of(name, {"arrowhead"})) head_shape = value;
  if (is_any_of(name, {"arrowtail"})) tail_shape = value;
  if (is_any_of(name, {"style"})) invisible = value.find("invis") != value.npos;
  if (role_of(attribute, input)) {
    input.refuse(place_of(name), in_quotes(name) +
                                     " belongs to one vertex, in a statement of its own, as in U [" +
                                     std::string(name) + "]");
  }
}

}  // namespace bayesat
