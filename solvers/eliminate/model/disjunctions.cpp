#include "bayesat/eliminate/model/disjunctions.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace bayesat::eliminate {
namespace {

class GateForest {
 public:
  GateForest(Model& model, const Lists<Claim>& gates, std::span<const Var> needed)
      : model_(model),
        gates_(gates),
        widest_(128 + 3 * static_cast<std::size_t>(std::sqrt(gates.items().size()))),
        subtree_(2 * std::size_t{model.size()}, absent) {
    std::vector<std::uint32_t> uses(model.size());
    std::vector<bool> is_input(subtree_.size());
    for (const Var variable : needed) uses[variable] = 2;
    for (const Claim member : model.clauses.items()) uses[variable_of(member)] = 2;
    for (const Potential& potential : model.potentials) {
      for (const Var variable : potential.scope) uses[variable] = 2;
    }
    for (std::uint32_t gate = 0; gate < gates.size(); ++gate) {
      for (const Claim input : inputs(gate)) {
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
        for (const std::uint32_t gate : inner) model_.joints.push_back(variable_of(output(gate)));
      }
    }
    return merged;
  }

 private:
  Claim output(std::uint32_t gate) const { return gates_[gate].back(); }
  std::span<const Claim> inputs(std::uint32_t gate) const {
    return gates_[gate].first(gates_[gate].size() - 1);
  }

  void gather(std::uint32_t root) {
    tree_.assign(1, root);
    leaves_.clear();
    for (std::size_t next = 0; next < tree_.size(); ++next) {
      for (const Claim input : inputs(tree_[next])) {
        if (subtree_[input] == absent) {
          leaves_.push_back(input);
        } else {
          tree_.push_back(subtree_[input]);
        }
      }
    }
  }

  void add_flat(Claim result, std::span<const Claim> members) {
    clause_.assign(members.begin(), members.end());
    clause_.push_back(opposite(result));
    std::ranges::sort(clause_);
    clause_.erase(std::ranges::unique(clause_).begin(), clause_.end());
    if (std::ranges::adjacent_find(clause_, {}, variable_of) != clause_.end())
      return model_.clauses.add({result});
    model_.clauses.add(clause_);
    for (const Claim member : members) {
      model_.clauses.add({std::min(opposite(member), result), std::max(opposite(member), result)});
    }
  }

  void add_halved(Claim result, std::span<const Claim> members) {
    if (members.size() <= 6) return add_flat(result, members);
    std::array<Claim, 2> halves{};
    for (Claim& half : halves) {
      model_.joints.push_back(model_.size());
      half = claim(model_.size(), 1);
      model_.labels.add({0, 1});
    }
    add_halved(halves[0], members.first(members.size() / 2));
    add_halved(halves[1], members.subspan(members.size() / 2));
    add_flat(result, halves);
  }

  Model& model_;
  const Lists<Claim>& gates_;
  std::size_t widest_;
  std::vector<std::uint32_t> subtree_;  ///< By claim: the gate behind it, if one other gate is its only use.
  std::vector<std::uint32_t> tree_;
  std::vector<Claim> leaves_, clause_;
};

}  // namespace

std::vector<Exclusion> add_disjunctions(Model& model, const Lists<Claim>& disjunctions,
                                        std::span<const Var> needed) {
  return GateForest(model, disjunctions, needed).add_all();
}

}  // namespace bayesat::eliminate
