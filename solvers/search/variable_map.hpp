// The way back from a simplified problem to its input. A count needs none, but a model, a marginal or a proof
// does. Each pass records the variables that it removes, and how to give them values. Undoing the records
// from the last to the first extends a model of what is left to one of the input, as a SAT solver's
// reconstruction stack does (Jarvisalo, Heule and Biere, 2012).
//
// Passes renumber their variables, so the records use original numbers: the input's, followed by one for each
// variable that a pass has added.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "bayesat/formula/formula.hpp"

namespace bayesat::search {

/// Where an original variable went.
struct Fate {
  enum class Kind : std::uint8_t {
    kept,       ///< As the current variable of `literal`.
    fixed,      ///< `literal` is its true literal.
    free,       ///< No clause was left for it, so either value will do.
    equal,      ///< To `literal`.
    defined,    ///< Its clauses leave it exactly one value.
    forgotten,  ///< It was hidden, and its clauses leave it at least one value.
  };
  Kind kind = Kind::kept;
  Literal literal;
  /// Its clauses, as a range of VariableMap::clauses().
  std::size_t first_clause = 0;
  std::size_t end_clause = 0;
};

class VariableMap {
 public:
  /// A frozen variable ends as kept, fixed, free or equal to another frozen one, so that a value can be
  /// assumed for it afterwards.
  explicit VariableMap(std::uint32_t variables, std::span<const Variable> frozen = {});

  /// By original variable.
  std::span<const Fate> fates() const { return fates_; }
  bool was_frozen(Variable original) const { return frozen_[index(original)]; }
  const Lists<Literal>& clauses() const { return clauses_; }
  Variable original(Variable current) const { return originals_[index(current)]; }
  Literal original(Literal current) const { return {original(current.variable()), current.is_positive()}; }
  /// The model of the input that a model of the current problem stands for. `free_value` is asked about each
  /// original variable that is free.
  Assignment extend(const Assignment& model, const std::function<bool(Variable)>& free_value) const;

  // For the passes, which speak of current variables.
  bool is_frozen(Variable variable) const { return was_frozen(original(variable)); }
  void add_variable();
  /// Does nothing if the variable has been removed already.
  void remove(Variable variable, Fate::Kind kind, Literal literal, std::span<const Clause> clauses = {});
  /// Variable i is now the old `order[i]`. All others must have been removed.
  void renumber(std::span<const Variable> order);

 private:
  std::vector<Variable> originals_;  ///< By current variable.
  std::vector<bool> frozen_;
  std::vector<Fate> fates_;
  std::vector<Variable> removed_;  ///< The earliest first.
  Lists<Literal> clauses_;
};

}  // namespace bayesat::search
