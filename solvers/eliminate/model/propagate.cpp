// Propagation through zeros: a state goes once some factor is zero wherever it holds (arc consistency).
// Tables then shrink to the states that are left, and fixed variables leave their scopes.
#include <algorithm>
#include <deque>
#include <utility>

#include "bayesat/eliminate/model/prepare.hpp"

namespace bayesat::eliminate {
namespace {

constexpr std::size_t most_constraint_clauses = 8;

/// A table over two-state variables with a few zeros and one other value is a constant, and a clause for each
/// zero. Undirected models spell their constraints that way.
bool add_as_constraint(const Potential& potential, Model& model) {
  const Table& table = *potential.table;
  const auto is_zero = [&](std::uint32_t cell) { return table.weights.is_zero(cell); };
  const std::size_t width = potential.scope.size();
  if (potential.cells.size() != std::size_t{1} << width) return false;
  const auto zeros = static_cast<std::size_t>(std::ranges::count_if(potential.cells, is_zero));
  if (zeros == 0 || zeros > most_constraint_clauses) return false;
  const std::uint32_t first = *std::ranges::find_if_not(potential.cells, is_zero);
  const auto fits = [&](std::uint32_t cell) {
    return is_zero(cell) || (table.weights[cell] == table.weights[first] &&
                             table.row_sum(cell / table.states) == table.row_sum(first / table.states));
  };
  if (!std::ranges::all_of(potential.cells, fits)) return false;
  model.add_constant(&table, first);
  std::vector<Lit> clause(width);
  for (std::size_t entry = 0; entry < potential.cells.size(); ++entry) {
    if (!is_zero(potential.cells[entry])) continue;
    for (std::size_t i = 0; i < width; ++i)
      clause[i] = lit(potential.scope[i], ~entry >> (width - 1 - i) & 1);
    std::ranges::sort(clause);
    model.clauses.add(clause);
  }
  return true;
}

class Propagation {
 public:
  Propagation(const Model& model, const Budget& budget)
      : model_(model),
        pacer_(budget),
        alive_(model.labels.items().size(), 1),
        left_(model.size()),
        open_literals_(model.clauses.size()),
        queued_(model.potentials.size(), true) {
    for (Var variable = 0; variable < model.size(); ++variable) left_[variable] = model.states(variable);
    clauses_with_ = Lists<std::uint32_t>::grouped(2 * std::size_t{model.size()}, [&](auto put) {
      for (std::uint32_t i = 0; i < model.clauses.size(); ++i) {
        for (const Lit member : model.clauses[i]) put(member, i);
      }
    });
    potentials_on_ = Lists<std::uint32_t>::grouped(model.size(), [&](auto put) {
      for (std::uint32_t i = 0; i < model.potentials.size(); ++i) {
        for (const Var variable : model.potentials[i].scope) put(variable, i);
      }
    });
    for (std::uint32_t i = 0; i < model.potentials.size(); ++i) to_revise_.push_back(i);
    for (std::uint32_t i = 0; i < model.clauses.size(); ++i) {
      open_literals_[i] = static_cast<std::uint32_t>(model.clauses[i].size());
      if (open_literals_[i] < 2) enforce(i);
    }
  }

  void exclude(Var variable, std::uint32_t state) {
    if (std::exchange(alive_[slot(variable, state)], 0) == 0) return;
    if (--left_[variable] == 0) failed_ = true;
    if (model_.states(variable) == 2) refuted_.push_back(lit(variable, state));
    for (const std::uint32_t potential : potentials_on_[variable]) {
      if (queued_[potential]) continue;
      queued_[potential] = true;
      to_revise_.push_back(potential);
    }
  }

  Model finish() {
    while (!failed_ && !(refuted_.empty() && to_revise_.empty())) {
      if (refuted_.empty()) {
        const std::uint32_t potential = to_revise_.front();
        to_revise_.pop_front();
        revise(model_.potentials[potential]);
        queued_[potential] = false;
        continue;
      }
      const Lit refuted = refuted_.back();
      refuted_.pop_back();
      for (const std::uint32_t clause : clauses_with_[refuted]) {
        if (--open_literals_[clause] < 2) enforce(clause);
      }
      pacer_.spend(1 + clauses_with_[refuted].size());
    }
    return failed_ || model_.impossible() ? impossible() : compacted();
  }

 private:
  std::size_t slot(Var variable, std::uint32_t state) const {
    return static_cast<std::size_t>(model_.labels[variable].data() - model_.labels.items().data()) + state;
  }
  bool alive(Var variable, std::uint32_t state) const { return alive_[slot(variable, state)] != 0; }
  bool possible(Lit member) const { return alive(variable_of(member), state_of(member)); }

  /// For a clause with at most one possible literal.
  void enforce(std::uint32_t clause) {
    for (const Lit member : model_.clauses[clause]) {
      if (possible(member)) return exclude(variable_of(member), 1 - state_of(member));
    }
    failed_ = true;
  }

  /// Lists in live_ the entries whose states are all possible.
  void find_live_entries(const Potential& potential) {
    live_.assign(1, 0);
    for (const Var variable : potential.scope) {
      live_states_.clear();
      const std::uint32_t states = model_.states(variable);
      for (std::uint32_t state = 0; state < states; ++state) {
        if (alive(variable, state)) live_states_.push_back(state);
      }
      longer_.resize(live_.size() * live_states_.size());
      std::uint32_t* next = longer_.data();
      for (const std::uint32_t prefix : live_) {
        for (const std::uint32_t state : live_states_) *next++ = prefix * states + state;
      }
      live_.swap(longer_);
    }
    pacer_.spend(20 + live_.size());
  }

  /// Folds the table of non-zeros up one variable at a time, from the first, noting each one's support.
  void revise(const Potential& potential) {
    find_live_entries(potential);
    nonzero_.resize(live_.size());
    for (std::size_t i = 0; i < live_.size(); ++i) {
      nonzero_[i] = potential.table->weights.is_zero(potential.cells[live_[i]]) ? 0 : 1;
    }
    std::size_t block = live_.size();
    for (const Var variable : potential.scope) {
      block /= left_[variable];
      std::uint8_t* const first = nonzero_.data();
      const std::uint8_t* part = first;
      for (std::uint32_t state = 0; state < model_.states(variable); ++state) {
        if (!alive(variable, state)) continue;
        std::uint8_t supported = 0;
        for (std::size_t i = 0; i < block; ++i) {
          supported |= part[i];
          first[i] |= part[i];
        }
        if (supported == 0) exclude(variable, state);
        part += block;
      }
      if (failed_) return;
    }
  }

  Model impossible() const {
    Model result;
    for (const auto labels : model_.labels) result.labels.add(labels.first(1));
    result.scale = 0;
    return result;
  }

  Model compacted() {
    Model result{.constants = model_.constants,
                 .scale = model_.scale,
                 .own_tables = model_.own_tables,
                 .inner_gates = model_.inner_gates};
    std::vector<std::uint32_t> kept;
    for (Var variable = 0; variable < model_.size(); ++variable) {
      kept.clear();
      for (std::uint32_t state = 0; state < model_.states(variable); ++state) {
        if (alive(variable, state)) kept.push_back(model_.labels[variable][state]);
      }
      result.labels.add(kept);
    }
    for (const auto clause : model_.clauses) {
      pacer_.spend(clause.size());
      if (std::ranges::any_of(clause, [&](Lit member) { return !possible(negation(member)); })) continue;
      kept.clear();
      std::ranges::copy_if(clause, std::back_inserter(kept), [&](Lit member) { return possible(member); });
      result.clauses.add(kept);
    }
    for (const Potential& potential : model_.potentials) add_compacted(potential, result);
    return result;
  }

  void add_compacted(const Potential& potential, Model& result) {
    find_live_entries(potential);
    if (live_.size() == 1) return result.add_constant(potential.table, potential.cells[live_[0]]);
    Potential compact{{}, potential.table, std::vector<std::uint32_t>(live_.size())};
    std::ranges::transform(live_, compact.cells.begin(),
                           [&](std::uint32_t entry) { return potential.cells[entry]; });
    std::ranges::copy_if(potential.scope, std::back_inserter(compact.scope),
                         [&](Var variable) { return left_[variable] > 1; });
    if (!add_as_constraint(compact, result)) result.potentials.push_back(std::move(compact));
  }

  const Model& model_;
  Pacer pacer_;
  Lists<std::uint32_t> clauses_with_, potentials_on_;
  std::vector<std::uint8_t> alive_;
  std::vector<std::uint32_t> left_, open_literals_;
  std::vector<Lit> refuted_;
  std::deque<std::uint32_t> to_revise_;
  std::vector<bool> queued_;
  bool failed_ = false;
  std::vector<std::uint32_t> live_, longer_, live_states_;
  std::vector<std::uint8_t> nonzero_;
};

}  // namespace

Model propagate(const Model& model, std::span<const Exclusion> excluded, const Budget& budget) {
  Propagation propagation(model, budget);
  for (const Exclusion& exclusion : excluded) propagation.exclude(exclusion.variable, exclusion.state);
  return propagation.finish();
}

void exclude_others(const Model& model, Var variable, std::uint32_t state, std::vector<Exclusion>& excluded) {
  for (std::uint32_t other = 0; other < model.states(variable); ++other) {
    if (other != state) excluded.push_back({variable, other});
  }
}

Model slice(const Model& model, Var variable, std::uint32_t state, const Budget& budget) {
  std::vector<Exclusion> excluded;
  exclude_others(model, variable, state, excluded);
  return propagate(model, excluded, budget);
}

}  // namespace bayesat::eliminate
