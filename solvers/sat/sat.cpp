// MiniSat enters the project here and nowhere else.
#include "bayesat/sat/sat.hpp"

#include <minisat/core/Solver.h>

#include <algorithm>

namespace bayesat::sat {
namespace {

using Minisat::lbool;  // The l_True macros name it unqualified.
using Minisat::Lit;

constexpr std::int64_t propagations_per_slice = 500'000;
constexpr int conflicts_per_slice = 3'000;
constexpr int conflicts_per_restart = 100;
constexpr int many_variables = 10'000;
constexpr std::size_t bytes_per_variable = 128;
constexpr std::size_t bytes_per_clause = 32;

/// MiniSat over the variables that occur in a formula.
class Solver : Minisat::Solver {
 public:
  Solver(const Formula& formula, const Budget& budget) : budget_(budget) {
    std::vector<Minisat::Var> inner(formula.variables, -1);
    Minisat::vec<Lit> literals;
    for (const Clause clause : formula.clauses) {
      literals.clear();
      for (const Literal literal : clause) {
        Minisat::Var& variable = inner[index(literal.variable())];
        if (variable < 0) {
          variable = newVar();
          used_.push_back(literal.variable());
        }
        literals.push(Minisat::mkLit(variable, !literal.is_positive()));
      }
      addClause_(literals);
      pacer_.spend(10 * (1 + clause.size()));
      check_memory();
    }
    for (std::uint32_t i = 0; i < formula.variables; ++i) {
      if (inner[i] < 0) unused_.push_back(Variable{i});
    }
  }

  const std::vector<Variable>& unused() const { return unused_; }

  /// Looks for a model that has the literals of `cube`, and writes it over the used variables. Works in
  /// slices, since MiniSat's own interrupt is not safe between threads.
  bool find_model(const std::vector<Lit>& cube, Assignment& assignment) {
    Minisat::vec<Lit> assumed;
    for (const Lit literal : cube) assumed.push(literal);
    pacer_.spend(100 + 10 * used_.size());
    while (true) {
      // A slice must outlast one descent, or no model could ever be reached.
      setPropBudget(propagations_per_slice + 4 * std::int64_t{nVars()});
      setConfBudget(conflicts_per_slice);
      // A restart repeats a descent, so a large formula's first slice has none: it may need no more.
      restart_first = solves == 0 && nVars() > many_variables ? conflicts_per_slice : conflicts_per_restart;
      const std::uint64_t before = propagations;
      const lbool answer = solveLimited(assumed);
      pacer_.spend(100 * (propagations - before));
      if (answer == l_False) return false;
      if (answer == l_True) break;
      // The next slice keeps as many learned clauses, where it would start small again.
      learntsize_factor = max_learnts / std::max(1, nClauses());
      check_memory();
    }
    for (Minisat::Var v = 0; v < nVars(); ++v) assignment[index(used_[v])] = modelValue(v) == l_True;
    return true;
  }

  /// Adds literals of the latest model to `cube` until it implies the whole model.
  void pin_model(std::vector<Lit>& cube) {
    const auto assume = [&](Lit literal) {
      if (value(literal) != l_Undef) return false;
      uncheckedEnqueue(literal);
      propagate();
      return true;
    };
    newDecisionLevel();
    std::ranges::for_each(cube, assume);
    for (Minisat::Var v = 0; v < nVars(); ++v) {
      const Lit literal = Minisat::mkLit(v, modelValue(v) == l_False);
      if (assume(literal)) cube.push_back(literal);
    }
    cancelUntil(0);
  }

 private:
  void check_memory() const {
    // Twice, for the copy that garbage collection and growing arrays make.
    const std::size_t bytes = 2 * (std::size_t{ca.size()} * Minisat::ClauseAllocator::Unit_Size) +
                              bytes_per_variable * used_.size() +
                              bytes_per_clause * (nClauses() + nLearnts());
    if (bytes > budget_.memory()) throw Stopped(StopReason::memory_limit);
  }

  const Budget& budget_;
  Pacer pacer_{budget_};
  std::vector<Variable> used_;  ///< By MiniSat's numbering.
  std::vector<Variable> unused_;
};

/// Visits `model` under all values of the unused variables, which start and end false.
bool visit_extensions(Assignment& model, const std::vector<Variable>& unused,
                      const std::function<bool(const Assignment&)>& visit, Pacer& pacer) {
  while (visit(model)) {
    pacer.spend(100 + model.size());
    auto digit = unused.begin();
    for (; digit != unused.end() && model[index(*digit)]; ++digit) model[index(*digit)] = false;
    if (digit == unused.end()) return true;
    model[index(*digit)] = true;
  }
  return false;
}

/// Walks a tree of cubes. Once a cube pins a model, every other model differs from it first at one of the
/// cube's literals, so each literal is negated in turn, from the last.
void walk_models(const Formula& formula, const std::function<bool(const Assignment&)>& visit,
                 const Budget& budget) {
  Solver solver(formula, budget);
  Pacer pacer(budget);
  Assignment model(formula.variables);
  std::vector<Lit> cube;
  std::vector<bool> negated;
  while (true) {
    if (solver.find_model(cube, model)) {
      if (!visit_extensions(model, solver.unused(), visit, pacer)) return;
      solver.pin_model(cube);
      negated.resize(cube.size(), false);
    }
    while (!negated.empty() && negated.back()) negated.pop_back();
    if (negated.empty()) return;
    cube.resize(negated.size());
    cube.back() = ~cube.back();
    negated.back() = true;
  }
}

}  // namespace

void for_each_model(const Formula& formula, const std::function<bool(const Assignment&)>& visit,
                    const Budget& budget) {
  try {
    walk_models(formula, visit, budget);
  } catch (const Minisat::OutOfMemoryException&) {
    throw Stopped(StopReason::memory_limit);
  }
}

std::optional<Assignment> solve(const Formula& formula, const Budget& budget) {
  std::optional<Assignment> first;
  const auto keep = [&](const Assignment& model) {
    first = model;
    return false;
  };
  for_each_model(formula, keep, budget);
  return first;
}

}  // namespace bayesat::sat
