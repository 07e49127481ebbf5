// What is left of a model under a partial assignment falls into components that share no variable. Each is
// described in full, so it can be remembered, and contracted later without the assignment.
#pragma once

#include <array>
#include <string>

#include "bayesat/base/disjoint_sets.hpp"
#include "bayesat/eliminate/contract/subproblem.hpp"
#include "bayesat/eliminate/model/trail.hpp"

namespace bayesat::eliminate {

/// Ranges of the stacks in Components.
struct Component {
  struct Range {
    std::size_t begin = 0, end = 0;
  };
  Range variables, clauses, potentials;

  std::size_t size() const {
    return variables.end - variables.begin + clauses.end - clauses.begin + potentials.end - potentials.begin;
  }
};

/// A stack of components. The one at the bottom is the whole model, which need not be connected.
class Components {
 public:
  explicit Components(const Model& model);

  /// What a split leaves outside every component.
  struct Remainder {
    std::vector<Source> settled;  ///< The entries of the potentials with no open variable.
    std::vector<Var> free;        ///< Open variables that are in no factor.
  };

  /// Pushes the components of `parent` under the trail, the smallest first.
  const Remainder& split(std::size_t parent, const Trail& trail);
  void pop_to(std::size_t count);

  std::size_t count() const { return stack_.size(); }
  const Component& operator[](std::size_t position) const { return stack_[position]; }
  std::span<const Var> variables(const Component& component) const;
  /// By state, how much setting a variable would shorten. Valid until the variable's component is split.
  std::array<float, 2> pressure(Var variable) const { return scratch_[variable].pressure; }
  std::size_t bytes() const;

  /// Equal only for components with the same variables and the same factors over them.
  void write_key(const Component& component, std::string& key) const;
  Subproblem subproblem(const Component& component, SubproblemBuilder& builder) const;

 private:
  struct Scratch {
    std::uint32_t group = absent;
    std::array<float, 2> pressure{};
  };
  struct Kept {
    std::uint32_t factor;
    Var member;
  };

  void connect(std::span<const Var> variables);
  void scan_clauses(Component::Range range, const Trail& trail);
  void scan_potentials(Component::Range range, const Trail& trail);
  void distribute(std::size_t first, const Trail& trail);

  const Model& model_;

  std::vector<Component> stack_;
  std::vector<Var> variables_;
  std::vector<std::uint32_t> clauses_;  ///< Twice the clause, plus 1 if it is shortened.
  std::vector<Source> potentials_;

  DisjointSets connected_;
  std::vector<Scratch> scratch_;
  std::vector<Var> open_, members_;
  std::vector<Kept> kept_clauses_, kept_potentials_;

  std::size_t groups_ = 0;  ///< The sets that the open variables form so far.
  Remainder remainder_;
};

}  // namespace bayesat::eliminate
