#include "bayesat/formats/dimacs.hpp"
#include "bayesat/formats/files/text.hpp"
#include "bayesat/number/decimal.hpp"

namespace bayesat {
namespace {

Output& operator<<(Output& output, Literal literal) {
  const std::int64_t number = std::int64_t{index(literal.variable())} + 1;
  return output << (literal.is_positive() ? number : -number);
}

void write_comment(Output& output, std::string_view comment) {
  do {
    const std::string_view line = take_line(comment);
    std::string_view words = line;
    const std::string_view first = take_word(words);
    const bool has_meaning = first == "t" || first == "p" || first == "ind" ||
                             (first == "bayesat" && take_word(words).starts_with('v'));
    output << (line.empty() ? "c" : has_meaning ? "c - " : "c ") << line << '\n';
    comment.remove_prefix(comment.empty() ? 0 : 1);
  } while (!comment.empty());
}

void write_header(Output& output, const Formula& formula, const DimacsPreamble& preamble) {
  for (const std::string& comment : preamble.comments) write_comment(output, comment);
  for (const Property& property : preamble.properties) output << "c " << property_text(property) << '\n';
  output << "p cnf " << formula.variables << ' ' << formula.clauses.size() << '\n';
}

void write_clauses(Output& output, const Formula& formula) {
  for (const Clause clause : formula.clauses) {
    for (const Literal literal : clause) output << literal << ' ';
    output << "0\n";
  }
}

/// Both sides or neither, since counters differ on a lone weight.
void write_weights(Output& output, const CountingProblem& problem) {
  const auto write = [&](Variable variable) {
    const std::vector<Rational>& weights = *problem.weights;
    if (weights[positive(variable).code()] == 1 && weights[negative(variable).code()] == 1) return;
    for (const Literal literal : {positive(variable), negative(variable)}) {
      const Rational& weight = weights[literal.code()];
      const auto decimal = exact_decimal(weight);
      output << "c p weight " << literal << ' ' << (decimal ? *decimal : weight.get_str()) << " 0\n";
    }
  };
  if (problem.shown) {
    for (const Variable variable : *problem.shown) write(variable);
  } else {
    for (std::uint32_t i = 0; i < problem.formula.variables; ++i) write(Variable{i});
  }
}

}  // namespace

void write_dimacs(Output& output, const Formula& formula, const DimacsPreamble& preamble) {
  write_header(output, formula, preamble);
  write_clauses(output, formula);
}

void write_dimacs(Output& output, const CountingProblem& problem, const DimacsPreamble& preamble) {
  if (beyond_plain(problem)) output << "c t " << competition_type(problem) << '\n';
  write_header(output, problem.formula, preamble);
  if (problem.shown) {
    output << "c p show ";
    for (const Variable variable : *problem.shown) output << positive(variable) << ' ';
    output << "0\n";
  }
  if (problem.weights) write_weights(output, problem);
  write_clauses(output, problem.formula);
}

std::string_view competition_type(const CountingProblem& problem) {
  if (problem.shown) return problem.weights ? "pwmc" : "pmc";
  return problem.weights ? "wmc" : "mc";
}

std::optional<std::string_view> beyond_plain(const CountingProblem& problem) {
  if (problem.shown) return problem.weights ? "weights and projection" : "projection";
  if (problem.weights) return "weights";
  return std::nullopt;
}

}  // namespace bayesat
