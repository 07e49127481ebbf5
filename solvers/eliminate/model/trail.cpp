#include "bayesat/eliminate/model/trail.hpp"

#include <algorithm>
#include <cassert>

namespace bayesat::eliminate {

Trail::Trail(const Model& model)
    : model_(model),
      states_(model.size(), absent),
      truths_(2 * std::size_t{model.size()}, open),
      watches_(truths_.size()),
      tables_(model.potentials.size()) {
  partners_ = Lists<Lit>::grouped(truths_.size(), [&](auto put) {
    for (const auto clause : model.clauses) {
      if (clause.size() != 2) continue;
      put(clause[0], clause[1]);
      put(clause[1], clause[0]);
    }
  });
  for (const auto clause : model.clauses) {
    assert(clause.size() >= 2 && "the model is propagated");
    if (clause.size() == 2) continue;
    members_.push_back(static_cast<std::uint32_t>(clause.size()));
    const auto start = static_cast<std::uint32_t>(members_.size());
    members_.insert(members_.end(), clause.begin(), clause.end());
    watches_[clause[0]].push_back({start, clause[1]});
    watches_[clause[1]].push_back({start, clause[0]});
  }
  uses_ = Lists<Use>::grouped(model.size(), [&](auto put) {
    for (std::uint32_t i = 0; i < model.potentials.size(); ++i) {
      const Potential& potential = model.potentials[i];
      tables_[i].open = static_cast<std::uint32_t>(potential.scope.size());
      auto stride = static_cast<std::uint32_t>(potential.cells.size());
      for (const Var variable : potential.scope) put(variable, Use{i, stride /= model.states(variable)});
    }
  });
}

void Trail::assign(Var variable, std::uint32_t state) {
  assert(is_open(variable) && state < model_.states(variable));
  states_[variable] = state;
  assigned_.push_back(variable);
  // Only two-state variables are in clauses, so the others' truths are never read.
  truths_[lit(variable, state % 2)] = holds;
  truths_[negation(lit(variable, state % 2))] = refuted;
  for (const auto [potential, stride] : uses_[variable]) {
    --tables_[potential].open;
    tables_[potential].offset += state * stride;
  }
}

void Trail::undo_to(std::size_t size) {
  for (; assigned_.size() > size; assigned_.pop_back()) {
    const Var variable = assigned_.back();
    for (const auto [potential, stride] : uses_[variable]) {
      ++tables_[potential].open;
      tables_[potential].offset -= states_[variable] * stride;
    }
    states_[variable] = absent;
    truths_[lit(variable, 0)] = truths_[lit(variable, 1)] = open;
  }
}

bool Trail::require(Lit member) {
  if (truths_[member] == open) assign(variable_of(member), state_of(member));
  return truths_[member] == holds;
}

bool Trail::visit_watches(Lit refuted_literal) {
  std::vector<Watch>& watches = watches_[refuted_literal];
  steps_ += watches.size();
  for (std::size_t i = 0; i < watches.size();) {
    Watch& watch = watches[i];
    if (truths_[watch.blocker] == holds) {
      ++i;
      continue;
    }
    const std::span<Lit> clause(&members_[watch.start], members_[watch.start - 1]);
    if (clause[0] == refuted_literal) std::swap(clause[0], clause[1]);
    watch.blocker = clause[0];
    const auto spare = truths_[clause[0]] == holds
                           ? clause.end()
                           : std::find_if(clause.begin() + 2, clause.end(),
                                          [&](Lit member) { return truths_[member] != refuted; });
    if (spare != clause.end()) {
      std::swap(clause[1], *spare);
      watches_[clause[1]].push_back(watch);
      watch = watches.back();
      watches.pop_back();
    } else if (require(clause[0])) {
      ++i;
    } else {
      return false;
    }
  }
  return true;
}

bool Trail::check_table(std::uint32_t potential) {
  const TableState table = tables_[potential];
  if (table.open > 1) return true;
  const Potential& view = model_.potentials[potential];
  const auto is_zero = [&](std::size_t offset) { return view.table->weights.is_zero(view.cells[offset]); };
  if (table.open == 0) return !is_zero(table.offset);
  std::size_t stride = 1;
  auto variable = view.scope.rbegin();
  for (; !is_open(*variable); ++variable) stride *= model_.states(*variable);
  std::uint32_t only = absent;
  for (std::uint32_t state = 0; state < model_.states(*variable); ++state) {
    if (is_zero(table.offset + state * stride)) continue;
    if (only != absent) return true;
    only = state;
  }
  if (only != absent) assign(*variable, only);
  return only != absent;
}

bool Trail::assume(Var variable, std::uint32_t state) {
  std::size_t next = assigned_.size();
  assign(variable, state);
  for (; next < assigned_.size(); ++next) {
    const Var latest = assigned_[next];
    const Lit refuted_literal = negation(lit(latest, states_[latest] % 2));
    steps_ += 4 + partners_[refuted_literal].size() / 2;
    for (const Lit partner : partners_[refuted_literal]) {
      if (!require(partner)) return false;
    }
    if (!visit_watches(refuted_literal)) return false;
    for (const Use use : uses_[latest]) {
      if (!check_table(use.potential)) return false;
    }
  }
  return true;
}

}  // namespace bayesat::eliminate
