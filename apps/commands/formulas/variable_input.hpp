// A formula's variables as users name them and read them.
#pragma once

#include <map>

#include "bayesat/commands/arguments.hpp"
#include "bayesat/commands/report.hpp"
#include "bayesat/formula/circuit.hpp"

namespace bayesat::commands {

inline constexpr Option chosen_option{
    "over", "VARIABLES", "E-MAJSAT: the variables to choose, such as a,b or x1,x2 or 1-5", 0, true};

/// Finds a typed formula's variables by name, and a DIMACS formula's as 7 or x7.
class VariableNames {
 public:
  explicit VariableNames(const Circuit& circuit);
  /// Throws InputError.
  Variable find(const std::string& name) const;

 private:
  const Circuit* circuit_;
  std::map<std::string_view, Variable> named_;
};

/// Sorted and distinct.
std::vector<Variable> read_chosen(const Arguments& arguments, const Circuit& circuit);

std::vector<Literal> literals_of(const Assignment& assignment);
/// As DIMACS numbers them.
Json signed_literals(std::span<const Literal> literals);
/// From each variable's name to its value.
Json named_values(std::span<const Literal> literals, const Vocabulary& vocabulary);
/// "a !b c".
std::string spelled(std::span<const Literal> literals, const Vocabulary& vocabulary);

}  // namespace bayesat::commands
