// The lower half of the story parser: a place among the tokens, and the grammar from `expr` down.
#pragma once

#include "bayesat/formats/programs/story_tokens.hpp"
#include "bayesat/formats/story.hpp"
#include "bayesat/program/deep.hpp"

namespace bayesat {

class StoryExpressions {
 public:
  StoryExpressions(const Input& input, program::Program& program, const Budget& budget)
      : program_(program), tokens_(story_tokens(input)), pacer_(budget) {}

 protected:
  using Term = program::Term;
  using Kind = Term::Kind;
  using Token = StoryToken;

  const Token& next() const { return tokens_[at_]; }
  /// The next token and all after it.
  std::span<const Token> rest() const { return std::span(tokens_).subspan(at_); }
  const Token& take() { return tokens_[at_++]; }
  bool accept(std::string_view text);
  void expect(std::string_view text);
  bool at_name() const;
  bool at_atom() const;

  [[noreturn]] void refuse(const Token& token, const std::string& cause) const;
  [[noreturn]] void unexpected(std::string_view wanted, std::string_view advice = {}) const;

  Term* make(Kind kind, const Token& token, std::vector<Term*> parts = {});
  Term* named(Kind kind);

  /// Every cycle in the grammar passes through here.
  template <class Rule>
  Term* nested(Rule rule) {
    if (program::stack_is_low()) return program::on_new_stack([&] { return nested(rule); });
    if (++depth_ > max_story_nesting) refuse_nesting();
    Term* term = rule();
    --depth_;
    return term;
  }

  /// What follows an `if`, whose arms are expressions or stories.
  template <class Rule>
  Term* branch(const Token& start, Rule arm) {
    Term* test = expression();
    expect("then");
    Term* then = arm();
    expect("else");
    return make(Kind::branch, start, {test, then, arm()});
  }

  Term* expression();
  Term* atom();

 private:
  [[noreturn]] void refuse_nesting() const;
  Term* operation(const Token& token, std::vector<Term*> operands);
  Term* chain(std::initializer_list<std::string_view> signs, Term* (StoryExpressions::*operand)());
  bool at_comparison() const;

  Term* conjunction();
  Term* negation();
  Term* comparison();
  Term* sum();
  Term* product();
  Term* unary();
  Term* primary();
  Term* items(const Token& bracket);

  program::Program& program_;
  std::vector<Token> tokens_;
  Pacer pacer_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace bayesat
