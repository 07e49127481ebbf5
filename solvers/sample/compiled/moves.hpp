// The three kinds of compiled move, the quickest first. Each takes the draws that it can, and is explained in
// the file of its name.
#pragma once

#include "bayesat/sample/compiled/factor_graph.hpp"
#include "bayesat/sample/compiled/tape.hpp"
#include "bayesat/sample/conjugate.hpp"

namespace bayesat::sample {

class TableMoves {
 public:
  explicit TableMoves(Model& model);

  struct Move {
    std::uint32_t draw;
    std::uint32_t size;        ///< Of its domain.
    Value first;               ///< In its domain.
    std::uint32_t begin, end;  ///< Its columns.
  };
  const std::vector<Move>& moves() const { return moves_; }
  /// Of each value in the domain, given the other draws, up to a constant.
  std::span<double> log_weights(const Move& move);

  /// Moves each draw once, and returns how many changed.
  std::size_t sweep();
  /// The entries that a sweep reads.
  std::size_t cost() const { return cost_; }

 private:
  /// Every value that a draw has under any parameters, and perhaps more.
  struct Domain {
    Value first;
    std::uint32_t size = 0;  ///< 0 if it is not known.
  };
  /// From the draws that a table is over, the first varying fastest, to its start in `logs_`.
  using Tables = std::map<FactorGraph::Places, std::size_t>;
  struct Axis {
    std::uint32_t draw;
    std::uint32_t stride;
  };
  /// A table, as one of its draws sees it. The other draws are its axes.
  struct Column {
    std::int64_t start;  ///< Where the axes' values would all be 0.
    std::uint32_t stride;
    std::uint32_t begin, end;
  };

  const Tables::value_type* tabulate(std::uint32_t factor, Tables& tables);
  Domain find_domain(Cell& draw, const FactorGraph::Places& parents);
  bool can_afford(const FactorGraph::Places& draws);
  template <class Visit>
  void for_each_row(const FactorGraph::Places& draws, Visit visit);
  void add_column(std::uint32_t draw, const FactorGraph::Places& draws, std::size_t start);
  std::uint32_t choose(const Move& move);

  Model& model_;
  std::size_t entries_left_;
  DrawValues row_;
  std::vector<Domain> domains_;
  std::vector<double> entries_;  ///< Of the factor at hand.
  std::vector<double> logs_;
  std::vector<Axis> axes_;
  std::vector<Column> columns_;
  std::vector<Move> moves_;
  std::vector<double> weights_;
  std::size_t cost_ = 0;
};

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

class WeighedMoves {
 public:
  /// Takes every draw that has no move yet.
  explicit WeighedMoves(Model& model, InstructionSet instructions = best_instruction_set());

  struct Move {
    Cell* cell;
    std::uint32_t draw;
    Walk walk;
    Tapes::Range tapes;
    FactorGraph::Places rest;  ///< The uses that are on no tape.
    /// A normal with a constant sd has its mean on a tape too. Its move then reads no cell, and a long series
    /// stays in the cache. For any other draw, `sd` is 0.
    Tapes::Range mean;
    double sd = 0;
  };
  const std::vector<Move>& moves() const { return moves_; }
  /// Of the uses if the draw had this value, up to a constant. NaN if a tape gives up.
  double log_likelihood(const Move& move, Value value);
  /// Of the uses with this value, over those with the current one, whose log_likelihood() is the baseline.
  double log_ratio(const Move& move, Value value, double baseline);
  /// The sum of these log factors if the draw had this value, evaluated without tapes.
  double interpret(std::span<const std::uint32_t> factors, std::uint32_t draw, Value value);

  /// Moves each draw once, and returns how many changed.
  std::size_t sweep(bool is_tuning);
  void forget_tuning();
  /// The operations so far.
  std::uint64_t work() const { return work_; }

 private:
  static std::size_t cost(const Move& move) { return 8 + move.tapes.cost + 16 * move.rest.size(); }
  void tape_mean(Move& move);
  Value next_value(Move& move, bool is_tuning);
  Value choose(const Move& move, const program::Distribution& prior);
  Value settle(Move& move, Walk::Proposal proposal, double own_ratio, bool is_tuning);

  Model& model_;
  Tapes tapes_;
  std::vector<Move> moves_;
  std::vector<double> logs_;
  std::uint64_t work_ = 0;
};

}  // namespace bayesat::sample
