// Questions about a network that can be worked on paper: two states a vertex, tenths in every table, and a
// fixed number of terms to add.
#pragma once

#include "bayesat/network/question.hpp"
#include "bayesat/teaching/exercise/graphs.hpp"

namespace bayesat::teaching {

struct QuestionSize {
  GraphSize graph;
  std::uint32_t query;
  std::uint32_t evidence;
  std::uint32_t hidden;  ///< Vertices that must be summed out. Any others are barren.
};

/// Pr(query given evidence), or with no query Pr(evidence). The query is among the evidence's ancestors, so
/// one sum gives numerator and denominator, and the evidence changes its probability.
struct PaperQuestion {
  Network network;
  Findings query;
  Findings evidence;

  // The working, from the enumeration engine.
  Document working;
  std::vector<Rational> terms;
  Rational of_evidence;
  Rational of_both;  ///< Pr(query, evidence).

  Rational answer() const { return query.empty() ? of_evidence : Rational(of_both / of_evidence); }
  /// "Pr(A=1 | B=0)", for within mathematics.
  std::string asked() const;
  /// "A=1, B=0".
  std::string text(const Findings& findings) const;
  Rational probability(const Findings& findings) const;

  /// The picture and the tables, followed by `question`.
  Document statement(const std::string& question) const;
  Json model() const;
};

PaperQuestion random_question(Random& random, const QuestionSize& size);

/// "0.27", or "1/3 ≈ 0.3333".
std::string with_rounding(const Rational& value);

}  // namespace bayesat::teaching
