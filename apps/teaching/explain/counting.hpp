#pragma once

#include "bayesat/formula/circuit.hpp"
#include "bayesat/questions/majsat.hpp"
#include "bayesat/teaching/explain/explanation.hpp"

namespace bayesat::teaching {

/// The counter's search on a small problem: each branch, and each product of components.
Section explain_search(const CountingProblem& problem, const Vocabulary& vocabulary, const Budget& budget);

/// `problem` is in CNF, with any gates of the vocabulary defined by clauses.
Explanation explain_count(const CountingProblem& problem, const Vocabulary& vocabulary,
                          const questions::CountAnswer& answer, const Budget& budget);

Explanation explain_majsat(const Formula& cnf, const Vocabulary& vocabulary, const Rational& threshold,
                           const questions::MajsatAnswer& answer, const Budget& budget);

}  // namespace bayesat::teaching
