#include "bayesat/eliminate/model/disjunctions.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace bayesat::eliminate {
namespace {

constexpr std::size_t widest_inner_gate = 6;

class GateForest {
 public:
  GateForest(Model& model, const Lists<Lit>& gates, std::span<const Var> needed)
      : model_(model),
        gates_(gates),
        widest_(128 + 3 * static_cast<std::size_t>(std::sqrt(gates.items().size()))),
        subtree_(2 * std::size_t{model.size()}, absent) {
    std::vector<std::uint32_t> uses(model.size());
    std::vector<bool> is_input(subtree_.size());
    for (const Var variable : needed) uses[variable] = 2;
    for (const Lit member : model.clauses.items()) uses[variable_of(member)] = 2;
    for (const Potential& potential : model.potentials) {
      for (const Var variable : potential.scope) uses[variable] = 2;
    }
    for (std::uint32_t gate = 0; gate < gates.size(); ++gate) {
      for (const Lit input : inputs(gate)) {
        ++uses[variable_of(input)];
        is_input[input] = true;
      }
    }
    for (std::uint32_t gate = 0; gate < gates.size(); ++gate) {
      if (is_input[output(gate)] && uses[variable_of(output(gate))] == 1) subtree_[output(gate)] = gate;
    }
  }

  std::vector<Exclusion> add_all() {
    std::vector<Exclusion> merged;
    for (std::uint32_t root = 0; root < gates_.size(); ++root) {
      if (subtree_[output(root)] != absent) continue;
      gather(root);
      const auto inner = std::span(tree_).subspan(1);
      if (leaves_.size() <= widest_) {
        add_flat(output(root), leaves_);
        for (const std::uint32_t gate : inner) merged.push_back({variable_of(output(gate)), 1});
      } else {
        for (const std::uint32_t gate : tree_) add_halved(output(gate), inputs(gate));
        for (const std::uint32_t gate : inner) model_.inner_gates.push_back(variable_of(output(gate)));
      }
    }
    return merged;
  }

 private:
  Lit output(std::uint32_t gate) const { return gates_[gate].back(); }
  std::span<const Lit> inputs(std::uint32_t gate) const {
    return gates_[gate].first(gates_[gate].size() - 1);
  }

  void gather(std::uint32_t root) {
    tree_.assign(1, root);
    leaves_.clear();
    for (std::size_t next = 0; next < tree_.size(); ++next) {
      for (const Lit input : inputs(tree_[next])) {
        if (subtree_[input] == absent) {
          leaves_.push_back(input);
        } else {
          tree_.push_back(subtree_[input]);
        }
      }
    }
  }

  void add_flat(Lit result, std::span<const Lit> members) {
    clause_.assign(members.begin(), members.end());
    clause_.push_back(negation(result));
    std::ranges::sort(clause_);
    clause_.erase(std::ranges::unique(clause_).begin(), clause_.end());
    if (std::ranges::adjacent_find(clause_, {}, variable_of) != clause_.end())
      return model_.clauses.add({result});
    model_.clauses.add(clause_);
    for (const Lit member : members) {
      model_.clauses.add({std::min(negation(member), result), std::max(negation(member), result)});
    }
  }

  void add_halved(Lit result, std::span<const Lit> members) {
    if (members.size() <= widest_inner_gate) return add_flat(result, members);
    std::array<Lit, 2> halves{};
    for (Lit& half : halves) {
      model_.inner_gates.push_back(model_.size());
      half = lit(model_.size(), 1);
      model_.labels.add({0, 1});
    }
    add_halved(halves[0], members.first(members.size() / 2));
    add_halved(halves[1], members.subspan(members.size() / 2));
    add_flat(result, halves);
  }

  Model& model_;
  const Lists<Lit>& gates_;
  std::size_t widest_;
  std::vector<std::uint32_t>
      subtree_;  ///< By literal: the gate behind it, if one other gate is its only use.
  std::vector<std::uint32_t> tree_;
  std::vector<Lit> leaves_, clause_;
};

}  // namespace

std::vector<Exclusion> add_disjunctions(Model& model, const Lists<Lit>& disjunctions,
                                        std::span<const Var> needed) {
  return GateForest(model, disjunctions, needed).add_all();
}

}  // namespace bayesat::eliminate
