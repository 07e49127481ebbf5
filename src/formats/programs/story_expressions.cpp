#include "bayesat/formats/programs/story_expressions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bayesat/formats/files/text.hpp"
#include "bayesat/number/decimal.hpp"

namespace bayesat {

using program::is_reserved;
using program::Operator;
using program::operator_spelled;
using program::Term;

bool StoryExpressions::accept(std::string_view text) {
  if (next().text != text) return false;
  ++at_;
  return true;
}

void StoryExpressions::expect(std::string_view text) {
  if (!accept(text)) unexpected(fmt::format("'{}'", text));
}

bool StoryExpressions::at_name() const {
  return next().kind == Token::Kind::word && !is_reserved(next().text);
}

bool StoryExpressions::at_atom() const {
  const std::string_view text = next().text;
  return next().kind == Token::Kind::number || text == "(" || text == "[" || text == "true" ||
         text == "false" || at_name();
}

void StoryExpressions::refuse(const Token& token, const std::string& cause) const {
  throw InputError({program_.file, token.line, token.column}, cause);
}

void StoryExpressions::unexpected(std::string_view wanted, std::string_view advice) const {
  const std::string found = next().kind == Token::Kind::end       ? "the end of the file"
                            : next().kind == Token::Kind::newline ? "the end of the line"
                                                                  : in_quotes(next().text);
  if (next().kind == Token::Kind::newline) {
    advice = wanted == "'else'" ? "; every 'if' has an 'else', on the line where its 'then' part ends"
                                : "; a statement runs on only inside brackets";
  }
  refuse(next(), fmt::format("expected {}, but found {}{}", wanted, found, advice));
}

Term* StoryExpressions::make(Kind kind, const Token& token, std::vector<Term*> parts) {
  pacer_.spend(32);
  Term* term = program_.add(kind, std::move(parts));
  term->line = token.line;
  term->column = token.column;
  return term;
}

Term* StoryExpressions::operation(const Token& token, std::vector<Term*> operands) {
  Term* term = make(Kind::operation, token, std::move(operands));
  term->op = token.text == "-" && term->parts.size() == 1 ? Operator::negate : *operator_spelled(token.text);
  return term;
}

Term* StoryExpressions::named(Kind kind) {
  if (!at_name()) unexpected("a name", is_reserved(next().text) ? ", which is reserved" : "");
  Term* term = make(kind, next());
  term->name = take().text;
  return term;
}

void StoryExpressions::refuse_nesting() const {
  refuse(next(), fmt::format("nested more than {} deep", max_story_nesting));
}

Term* StoryExpressions::expression() {
  return nested([this] {
    const Token& start = next();
    if (accept("if")) return branch(start, [this] { return expression(); });
    return chain({"or"}, &StoryExpressions::conjunction);
  });
}

Term* StoryExpressions::conjunction() {
  return chain({"and"}, &StoryExpressions::negation);
}

Term* StoryExpressions::negation() {
  const Token& start = next();
  return accept("not") ? operation(start, {nested([this] { return negation(); })}) : comparison();
}

Term* StoryExpressions::sum() {
  return chain({"+", "-"}, &StoryExpressions::product);
}

Term* StoryExpressions::product() {
  return chain({"*", "/", "%"}, &StoryExpressions::unary);
}

Term* StoryExpressions::chain(std::initializer_list<std::string_view> signs,
                              Term* (StoryExpressions::*operand)()) {
  Term* left = (this->*operand)();
  while (std::ranges::find(signs, next().text) != signs.end()) {
    const Token& sign = take();
    std::vector<Term*> sides{left, (this->*operand)()};
    left = sign.kind == Token::Kind::symbol
               ? operation(sign, std::move(sides))
               : make(sign.text == "or" ? Kind::either : Kind::both, sign, sides);
  }
  return left;
}

bool StoryExpressions::at_comparison() const {
  if (next().kind != Token::Kind::symbol) return false;
  const std::optional<Operator> op = operator_spelled(next().text);
  return next().text == "<-" || (op && *op >= Operator::less);
}

Term* StoryExpressions::comparison() {
  Term* left = sum();
  if (!at_comparison()) return left;
  Token sign = take();
  if (sign.text == "<-") {  // As in `x<-1`.
    sign.text = "<";
    tokens_[--at_].text = "-";
  }
  Term* term = operation(sign, {left, sum()});
  if (at_comparison()) refuse(next(), "comparisons do not chain; join them with 'and'");
  return term;
}

Term* StoryExpressions::unary() {
  const Token& start = next();
  if (accept("-")) return operation(start, {nested([this] { return unary(); })});
  if (start.kind != Token::Kind::word || operator_spelled(start.text) < Operator::sqrt) return atom();
  ++at_;
  return operation(start, {atom()});
}

Term* StoryExpressions::atom() {
  Term* term = primary();
  while (next().text == "[" && !next().follows_space) {
    const Token& bracket = take();
    term = make(Kind::index, bracket, {term, expression()});
    expect("]");
  }
  return term;
}

Term* StoryExpressions::primary() {
  if (!at_atom()) unexpected("a value", is_reserved(next().text) ? "; put it in round brackets" : "");
  if (at_name()) return named(Kind::name);
  const Token& start = take();
  if (start.kind == Token::Kind::symbol) return items(start);
  Term* term = make(start.kind == Token::Kind::number ? Kind::number : Kind::boolean, start);
  term->truth = start.text == "true";
  try {
    if (term->kind == Kind::number) term->number = parse_rational(start.text);
  } catch (const InputError& error) {
    refuse(start, error.what());
  }
  return term;
}

Term* StoryExpressions::items(const Token& bracket) {
  const bool is_round = bracket.text == "(";
  const std::string_view closer = is_round ? ")" : "]";
  std::vector<Term*> parts;
  while (!accept(closer)) {
    if (!parts.empty() && !accept(",")) {
      unexpected(fmt::format("',' or '{}'", closer),
                 at_atom() ? "; a draw or a call cannot stand in an expression" : "");
    }
    parts.push_back(expression());
  }
  if (is_round && parts.size() == 1) return parts[0];
  return make(is_round ? Kind::tuple : Kind::array, bracket, std::move(parts));
}

}  // namespace bayesat
