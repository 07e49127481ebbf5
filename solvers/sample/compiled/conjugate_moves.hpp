// Moves on conjugate draws, from linear forms.
//
// Uses that read the same cells are added up beforehand, so a move on a regression's coefficient costs the
// number of coefficients, however many the readings.
#pragma once

#include "bayesat/sample/compiled/model.hpp"
#include "bayesat/sample/conjugate.hpp"

namespace bayesat::sample {

class ConjugateMoves {
 public:
  /// Reads the uses off the trace, and leaves it as it was.
  ConjugateMoves(Model& model, Trace& trace);

  struct Move {
    Conditional constant;
    std::uint32_t draw;
    std::uint32_t begin, end;  ///< Its terms.
  };
  const std::vector<Move>& moves() const { return moves_; }
  /// Evaluates what the forms read besides draws. None of these moves changes it.
  void prepare();
  /// Given the other draws, after prepare().
  Conditional conditional(const Move& move) const {
    const double* const numbers = model_.state.numbers.data();
    Conditional sum = move.constant;
    for (const Term& term : std::span(terms_.data() + move.begin, terms_.data() + move.end)) {
      const double weight = numbers[term.precision] * numbers[term.value];
      sum.a += term.a * weight;
      if (term.b != 0) sum.b += term.b * weight;  // So a normal's square root waits for no earlier move.
    }
    return sum;
  }

  /// Moves each draw once, and returns how many changed.
  std::size_t sweep();
  std::size_t cost() const { return moves_.size() + terms_.size() + 4 * sources_.size(); }

 private:
  /// Adds `a` and `b` times a value and a precision, both among the state's numbers.
  struct Term {
    std::uint32_t value;
    std::uint32_t precision;
    double a;
    double b;
  };
  /// A number after the state's draws and the number 1.
  struct Source {
    Cell* cell;
    bool is_sd;
  };

  Model& model_;
  std::vector<Move> moves_;
  std::vector<Term> terms_;
  std::vector<Source> sources_;
};

}  // namespace bayesat::sample
