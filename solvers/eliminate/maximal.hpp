// The algebra of the most probable states: an exact value, with the choices that reach it. Of equal values
// the one with the earlier state at the first vertex where they differ wins. That rule survives
// multiplication by any other part, so the result does not depend on the plan.
#pragma once

#include "bayesat/eliminate/algebra.hpp"

namespace bayesat::eliminate {

struct Best {
  struct Choice {
    Var variable;
    std::uint32_t state;
    bool operator==(const Choice&) const = default;
  };

  Best() = default;
  explicit Best(Integer number) : value(std::move(number)) {}

  Integer value;
  std::vector<Choice> choices;  ///< By ascending variable. One that is not listed is in its first state.
};

class Maximal {
 public:
  using Value = Best;

  /// Gives each open variable of `over` a potential of ones, whose entries carry that variable's choice.
  static Model marked(Model model, std::span<const Var> over);

  /// `model` is marked, and had `first_marker` potentials before that.
  Maximal(const Model& model, std::size_t first_marker, const Context& context);

  static bool is_zero(const Value& best) { return best.value == 0; }
  static void multiply(Value& product, const Value& factor);
  static void add(Value& total, const Value& term, Role role);
  static std::size_t heap_bytes(const Value& best) {
    return Exact::heap_bytes(best.value) + 24 + 8 * best.choices.size();
  }
  Role role(Var variable) const { return maximised_[variable] ? Role::maximised : Role::summed; }

  Value entry(Source source) const;
  Value free_variables(std::span<const Var> variables) const {
    return Best(exact_.free_variables(variables));
  }
  Rates rates(const Subproblem& subproblem) const;
  Tables<Value> contract(const Subproblem& subproblem, const Plan& plan, const Context& context) const;
  Rational finish(const Value& best) const { return exact_.finish(best.value); }

 private:
  bool only_sums(const Subproblem& subproblem) const;

  const Model& model_;
  std::size_t first_marker_;
  std::vector<bool> maximised_;
  Exact exact_;
};

}  // namespace bayesat::eliminate
