#include "bayesat/search/variable_map.hpp"

#include <algorithm>
#include <cassert>

namespace bayesat::search {

VariableMap::VariableMap(std::uint32_t variables, std::span<const Variable> frozen) {
  while (fates_.size() < variables) add_variable();
  for (const Variable variable : frozen) frozen_[index(variable)] = true;
}

void VariableMap::add_variable() {
  fates_.push_back({.literal = positive(static_cast<Variable>(originals_.size()))});
  originals_.push_back(static_cast<Variable>(frozen_.size()));
  frozen_.push_back(false);
}

void VariableMap::remove(Variable variable, Fate::Kind kind, Literal literal,
                         std::span<const Clause> clauses) {
  assert(!is_frozen(variable) || kind == Fate::Kind::fixed || kind == Fate::Kind::free ||
         (kind == Fate::Kind::equal && is_frozen(literal.variable())));
  Fate& fate = fates_[index(original(variable))];
  if (fate.kind != Fate::Kind::kept) return;
  fate = {kind, original(literal), clauses_.size(), clauses_.size() + clauses.size()};
  removed_.push_back(original(variable));
  std::vector<Literal> literals;
  for (const Clause clause : clauses) {
    literals.clear();
    for (const Literal each : clause) literals.push_back(original(each));
    clauses_.add(literals);
  }
}

void VariableMap::renumber(std::span<const Variable> order) {
  assert(order.size() + removed_.size() == fates_.size());
  std::vector<Variable> originals;
  for (const Variable old : order) {
    fates_[index(original(old))].literal = positive(static_cast<Variable>(originals.size()));
    originals.push_back(original(old));
  }
  originals_ = std::move(originals);
}

Assignment VariableMap::extend(const Assignment& model,
                               const std::function<bool(Variable)>& free_value) const {
  Assignment values(fates_.size());
  for (std::size_t i = 0; i < originals_.size(); ++i) values[index(originals_[i])] = model[i];
  const auto holds = [&](Literal literal) {
    return values[index(literal.variable())] == literal.is_positive();
  };
  for (auto variable = removed_.rbegin(); variable != removed_.rend(); ++variable) {
    const Fate& fate = fates_[index(*variable)];
    auto value = values[index(*variable)];
    if (fate.kind == Fate::Kind::fixed) value = fate.literal.is_positive();
    if (fate.kind == Fate::Kind::free) value = free_value(*variable);
    if (fate.kind == Fate::Kind::equal) value = holds(fate.literal);
    // The resolvents hold, so if false breaks one of its clauses, true breaks none.
    for (std::size_t i = fate.first_clause; i < fate.end_clause; ++i) {
      if (std::ranges::none_of(clauses_[i], holds)) value = true;
    }
  }
  return values;
}

}  // namespace bayesat::search
