#include "bayesat/program/syntax.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "bayesat/program/deep.hpp"

namespace bayesat::program {
namespace {

using namespace std::string_view_literals;

constexpr std::array family_names{"bernoulli"sv, "categorical"sv, "uniform_int"sv, "geometric"sv,
                                  "poisson"sv,   "uniform"sv,     "normal"sv,      "beta"sv,
                                  "gamma"sv,     "exponential"sv};
constexpr std::array parameters{"p"sv,     "weights"sv, "lo hi"sv, "p"sv,          "rate"sv,
                                "lo hi"sv, "mean sd"sv, "a b"sv,   "shape rate"sv, "rate"sv};
constexpr std::array spellings{"+"sv,   "-"sv,   "*"sv,   "/"sv,     "%"sv,     "<"sv,   "<="sv,
                               ">"sv,   ">="sv,  "="sv,   "!="sv,    "-"sv,     "not"sv, "sqrt"sv,
                               "exp"sv, "log"sv, "abs"sv, "floor"sv, "length"sv};
constexpr std::array keywords{"def"sv, "let"sv, "return"sv, "condition"sv, "if"sv,   "then"sv, "else"sv,
                              "for"sv, "in"sv,  "and"sv,    "or"sv,        "true"sv, "false"sv};

template <class Id, class Words>
std::optional<Id> look_up(const Words& words, std::string_view word) {
  const auto found = std::ranges::find(words, word);
  return found == words.end() ? std::nullopt : std::optional(static_cast<Id>(found - words.begin()));
}

}  // namespace

std::string_view name(Family family) {
  return family_names[static_cast<std::size_t>(family)];
}

std::optional<Family> family_named(std::string_view word) {
  return look_up<Family>(family_names, word);
}

std::string_view parameter_names(Family family) {
  return parameters[static_cast<std::size_t>(family)];
}

std::size_t parameter_count(Family family) {
  return parameter_names(family).find(' ') == std::string_view::npos ? 1 : 2;
}

std::string_view spelling(Operator op) {
  return spellings.at(static_cast<std::size_t>(op));
}

std::optional<Operator> operator_spelled(std::string_view word) {
  return look_up<Operator>(spellings, word);
}

void refuse_steps(const Program& program, const Term& term) {
  program.refuse(term, fmt::format("a run passes the limit of {} steps here; does it ever end?", max_steps));
}

void refuse_depth(const Program& program, const Term& term) {
  program.refuse(term,
                 fmt::format("calls nest more than {} deep here, which is the limit; does the recursion "
                             "ever end?",
                             max_call_depth));
}

std::string address_part(const Term& term, std::uint32_t turn) {
  return fmt::format("/{}:{}#{}", term.line, term.column, turn);
}

bool is_reserved(std::string_view word) {
  return std::ranges::find(keywords, word) != keywords.end() || operator_spelled(word);
}

Term* Program::add(Term::Kind kind, std::vector<Term*> parts) {
  return &terms_.emplace_back(Term{kind, std::move(parts)});
}

Term* Program::named(Term::Kind kind, std::string name, std::vector<Term*> parts) {
  Term* term = add(kind, std::move(parts));
  term->name = std::move(name);
  return term;
}

Term* Program::number(const Rational& value) {
  Term* term = add(Term::Kind::number);
  term->number = value;
  return term;
}

Term* Program::boolean(bool value) {
  Term* term = add(Term::Kind::boolean);
  term->truth = value;
  return term;
}

Term* Program::operation(Operator op, std::vector<Term*> operands) {
  Term* term = add(Term::Kind::operation, std::move(operands));
  term->op = op;
  return term;
}

Term* Program::draw(Family family, std::vector<Term*> parameters) {
  Term* term = add(Term::Kind::draw, std::move(parameters));
  term->family = family;
  return term;
}

Term* Program::copy(const Term& term) {
  if (stack_is_low()) return on_new_stack([&] { return copy(term); });
  Term* result = &terms_.emplace_back(Term{term.kind, term.parts, term.name, term.number, term.truth, term.op,
                                           term.family, term.line, term.column, term.remark});
  for (Term*& part : result->parts) part = copy(*part);
  return result;
}

void Program::refuse(const Term& term, const std::string& cause) const {
  throw InputError(position(term), cause);
}

}  // namespace bayesat::program
