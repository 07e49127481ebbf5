#include "bayesat/eliminate/condition/components.hpp"

#include <algorithm>

namespace bayesat::eliminate {
namespace {

/// By open literals: a clause that is nearly decided says most about where to branch.
constexpr std::array<float, 8> clause_pressure{0, 0, 1, 0.35F, 0.2F, 0.12F, 0.08F, 0.05F};

template <class Item>
std::span<const Item> part(const std::vector<Item>& items, Component::Range range) {
  return std::span(items).subspan(range.begin, range.end - range.begin);
}

char* write_number(char* out, std::uint32_t number) {
  for (; number >= 0x80; number >>= 7) *out++ = static_cast<char>(number | 0x80);
  *out++ = static_cast<char>(number);
  return out;
}

}  // namespace

Components::Components(const Model& model)
    : model_(model),
      connected_(model.size()),
      scratch_(model.size()),
      members_(model.size() + std::size_t{1}) {
  for (Var variable = 0; variable < model.size(); ++variable) {
    if (model.states(variable) > 1) variables_.push_back(variable);
  }
  for (std::uint32_t i = 0; i < model.clauses.size(); ++i) clauses_.push_back(2 * i);
  for (std::uint32_t i = 0; i < model.potentials.size(); ++i) potentials_.push_back({i, 0});
  stack_.push_back({{0, variables_.size()}, {0, clauses_.size()}, {0, potentials_.size()}});
}

void Components::connect(std::span<const Var> variables) {
  if (groups_ == 1) return;
  for (const Var variable : variables.subspan(1)) groups_ -= connected_.unite(variables[0], variable) ? 1 : 0;
}

void Components::scan_clauses(Component::Range range, const Trail& trail) {
  kept_clauses_.clear();
  for (const std::uint32_t tagged : part(clauses_, range)) {
    const auto clause = model_.clauses[tagged / 2];
    unsigned seen = 0;
    std::size_t open = 0;
    for (const Lit member : clause) {
      const Trail::Truth truth = trail.truth(member);
      seen |= truth;
      members_[open] = member;
      open += truth == Trail::open ? 1 : 0;
    }
    if ((seen & Trail::holds) != 0) continue;
    const float pressure = clause_pressure[std::min(open, clause_pressure.size() - 1)];
    for (Var& member : std::span(members_).first(open)) {
      scratch_[variable_of(member)].pressure[state_of(member)] += pressure;
      member = variable_of(member);
    }
    connect(std::span(members_).first(open));
    kept_clauses_.push_back({tagged | (seen == 0 ? 0U : 1U), members_[0]});
  }
}

void Components::scan_potentials(Component::Range range, const Trail& trail) {
  kept_potentials_.clear();
  for (const Source source : part(potentials_, range)) {
    std::size_t open = 0;
    for (const Var variable : model_.potentials[source.potential].scope) {
      if (!trail.is_open(variable)) continue;
      members_[open++] = variable;
      scratch_[variable].pressure[0] += trail.open_variables(source.potential) > 1 ? 0.5F : 0.01F;
    }
    if (open == 0) {
      remainder_.settled.push_back(trail.source(source.potential));
      continue;
    }
    connect(std::span(members_).first(open));
    kept_potentials_.push_back({source.potential, members_[0]});
  }
}

/// A counting sort of the variables and factors by component, which keeps each list ascending.
void Components::distribute(std::size_t first, const Trail& trail) {
  const auto home = [&](Var variable) -> Component& { return stack_[first + scratch_[variable].group]; };
  for (const Kept kept : kept_clauses_) ++home(kept.member).clauses.end;
  for (const Kept kept : kept_potentials_) ++home(kept.member).potentials.end;
  const auto reserve = [](Component::Range& range, auto& items) {
    const std::size_t begin = items.size();
    items.resize(begin + range.end);
    range = {begin, begin};
  };
  for (Component& component : std::span(stack_).subspan(first)) {
    reserve(component.variables, variables_);
    reserve(component.clauses, clauses_);
    reserve(component.potentials, potentials_);
  }
  for (const Var variable : open_) {
    if (scratch_[variable].group != absent) variables_[home(variable).variables.end++] = variable;
  }
  for (const Kept kept : kept_clauses_) clauses_[home(kept.member).clauses.end++] = kept.factor;
  for (const Kept kept : kept_potentials_)
    potentials_[home(kept.member).potentials.end++] = trail.source(kept.factor);
}

const Components::Remainder& Components::split(std::size_t parent, const Trail& trail) {
  remainder_.settled.clear();
  remainder_.free.clear();
  open_.clear();
  for (const Var variable : part(variables_, stack_[parent].variables)) {
    if (!trail.is_open(variable)) continue;
    scratch_[variable] = {};
    connected_.reset(variable);
    open_.push_back(variable);
  }
  groups_ = open_.size();
  scan_clauses(stack_[parent].clauses, trail);
  scan_potentials(stack_[parent].potentials, trail);

  const std::size_t first = stack_.size();

  for (const Var variable : open_) {
    Scratch& own = scratch_[variable];
    if (own.pressure[0] + own.pressure[1] == 0) {
      remainder_.free.push_back(variable);
      continue;
    }
    const Var lowest = connected_.find(variable);
    if (lowest == variable) {
      own.group = static_cast<std::uint32_t>(stack_.size() - first);
      stack_.emplace_back();
    }
    own.group = scratch_[lowest].group;
    ++stack_[first + own.group].variables.end;
  }
  distribute(first, trail);
  std::ranges::sort(std::span(stack_).subspan(first), {}, [](const Component& component) {
    return std::pair(component.size(), component.variables.begin);
  });
  return remainder_;
}

void Components::pop_to(std::size_t count) {
  for (; stack_.size() > count; stack_.pop_back()) {
    variables_.resize(std::min(variables_.size(), stack_.back().variables.begin));
    clauses_.resize(std::min(clauses_.size(), stack_.back().clauses.begin));
    potentials_.resize(std::min(potentials_.size(), stack_.back().potentials.begin));
  }
}

std::span<const Var> Components::variables(const Component& component) const {
  return part(variables_, component.variables);
}

std::size_t Components::bytes() const {
  return (variables_.capacity() + clauses_.capacity()) * sizeof(Var) +
         potentials_.capacity() * sizeof(Source);
}

// The variables imply the untouched clauses and the potentials, so the key adds only the shortened clauses
// and the potentials' offsets. Ascending lists are written as gaps, and end with a gap of 0.
void Components::write_key(const Component& component, std::string& key) const {
  key.resize(5 * component.size() + 2);
  char* out = key.data();
  std::uint32_t previous = absent;
  for (const Var variable : part(variables_, component.variables)) {
    out = write_number(out, variable - std::exchange(previous, variable));
  }
  *out++ = 0;
  previous = absent;
  for (const std::uint32_t tagged : part(clauses_, component.clauses)) {
    if (tagged % 2 == 1) out = write_number(out, tagged / 2 - std::exchange(previous, tagged / 2));
  }
  *out++ = 0;
  for (const Source source : part(potentials_, component.potentials)) out = write_number(out, source.offset);
  key.resize(static_cast<std::size_t>(out - key.data()));
}

Subproblem Components::subproblem(const Component& component, SubproblemBuilder& builder) const {
  std::vector<std::uint32_t> clauses;
  for (const std::uint32_t tagged : part(clauses_, component.clauses)) clauses.push_back(tagged / 2);
  return builder.build(part(variables_, component.variables), clauses,
                       part(potentials_, component.potentials));
}

}  // namespace bayesat::eliminate
