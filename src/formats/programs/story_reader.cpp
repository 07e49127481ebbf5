// Recursive descent, a function for each rule of the grammar. Expressions are in story_expressions.cpp.
#include <fmt/core.h>

#include <algorithm>

#include "bayesat/formats/programs/story_expressions.hpp"

namespace bayesat {
namespace {

class StoryParser : StoryExpressions {
 public:
  using StoryExpressions::StoryExpressions;

  Term* whole() { return lines(next(), true); }

 private:
  Term* lines(const Token& start, bool outermost) {
    Term* block = make(Kind::block, start);
    const auto at_close = [&] { return next().kind == Token::Kind::end || next().text == "}"; };
    while (true) {
      while (next().kind == Token::Kind::newline) take();
      if (at_close()) return block;
      block->parts.push_back(line(outermost));
      if (at_close() || next().kind == Token::Kind::newline) continue;
      unexpected("the end of the line", advice_after(*block->parts.back()));
    }
  }

  std::string_view advice_after(const Term& line) const {
    if (next().text == "=" && line.kind == Kind::call)
      return "; name a value with 'let x = ...', and a draw with 'x <- ...'";
    if (at_atom())
      return "; a draw or a call cannot stand in an expression, so name it first, as in 'x <- normal 0 1'";
    return "; an argument with an operator in it needs round brackets";
  }

  Term* line(bool outermost) {
    const Token& start = next();
    if (accept("def")) {
      if (!outermost) refuse(start, "a def cannot stand inside a block");
      Term* definition = named(Kind::definition);
      definition->parts.push_back(nullptr);
      while (next().kind == Token::Kind::word) definition->parts.push_back(named(Kind::name));
      expect("=");
      definition->parts[0] = story();
      return definition;
    }
    const bool is_let = accept("let");
    if (!is_let && !at_binding()) return story();
    Term* bound = pattern();
    expect(is_let ? "=" : "<-");
    return make(is_let ? Kind::let : Kind::bind, start, {bound, is_let ? expression() : story()});
  }

  bool at_binding() const {
    const auto in_pattern = [](const Token& token) {
      return (token.kind == Token::Kind::word && !program::is_reserved(token.text)) || token.text == "(" ||
             token.text == "," || token.text == ")";
    };
    if (next().text != "(") return rest()[1].text == "<-";
    return std::ranges::find_if_not(rest(), in_pattern)->text == "<-";
  }

  Term* pattern() {
    const Token& start = next();
    if (!accept("(")) return named(Kind::name);
    Term* tuple = make(Kind::tuple, start, {nested([this] { return pattern(); })});
    expect(",");
    do tuple->parts.push_back(nested([this] { return pattern(); }));
    while (accept(","));
    expect(")");
    return tuple;
  }

  Term* story() {
    return nested([this] { return story_here(); });
  }
  Term* story_here() {
    const Token& start = next();
    if (accept("return")) return make(Kind::give, start, {expression()});
    if (accept("condition")) return make(Kind::condition, start, {atom()});
    if (accept("if")) return branch(start, [this] { return story(); });
    if (accept("for")) return loop(start);
    if (start.text == "{") return block();
    if (accept("(")) {
      Term* inner = story();
      expect(")");
      return inner;
    }
    if (!at_name()) {
      unexpected("a story, such as a draw or 'return x'",
                 start.text == "else" ? "; 'else' belongs on the line where its 'then' part ends" : "");
    }
    Term* term = named(Kind::call);
    while (at_atom()) term->parts.push_back(atom());
    const auto family = program::family_named(term->name);
    if (!family) return term;
    if (term->parts.size() != parameter_count(*family)) {
      refuse(start, fmt::format("write '{} {}', with spaces between parameters and round brackets around any "
                                "that has an operator, as in 'normal (-1) (sqrt 2)'",
                                term->name, parameter_names(*family)));
    }
    term->kind = Kind::draw;
    term->family = *family;
    return term;
  }

  Term* block() {
    const Token& start = next();
    expect("{");
    Term* term = lines(start, false);
    expect("}");
    return term;
  }

  Term* loop(const Token& start) {
    Term* term = make(Kind::loop, start, {pattern(), nullptr});
    expect("in");
    term->parts.push_back(expression());
    if (accept("..")) term->parts.push_back(expression());
    term->parts[1] = block();
    return term;
  }
};

}  // namespace

program::Program read_story(const Input& input, const StoryData& data, const Budget& budget) {
  if (program::stack_is_low()) return program::on_new_stack([&] { return read_story(input, data, budget); });
  program::Program program;
  program.file = input.name;
  program.body = StoryParser(input, program, budget).whole();
  if (!program.body->parts.empty()) {
    const std::vector<program::Term*> columns = read_story_data(data, input, program, budget);
    program.body->parts.insert(program.body->parts.begin(), columns.begin(), columns.end());
  }
  check(program);
  return program;
}

}  // namespace bayesat
