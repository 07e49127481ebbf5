#include "bayesat/sample/compiled/factor_graph.hpp"

#include <algorithm>

#include "bayesat/program/deep.hpp"

namespace bayesat::sample {

/// An array or a tuple counts as reading all its items.
template <class Visit>
void FactorGraph::for_each_below(const Site& site, Visit visit) const {
  if (site.kind == Kind::constant && site.value.has_items()) {
    for (std::uint32_t i = 0; i < site.value.size; ++i) visit(graph_->item(site.value, i));
  }
  const std::size_t count = site.kind == Kind::choose ? 3 : site.arity;
  for (std::size_t i = 0; i < count; ++i) visit(graph_->input(site, i));
}

/// Visits each site once. It goes below a site if `visit` returns true.
template <class Visit>
void FactorGraph::explore(std::vector<const Site*> sites, Visit visit) const {
  std::vector<bool> is_seen;
  while (!sites.empty()) {
    const Site& site = *sites.back();
    sites.pop_back();
    is_seen.resize(graph_->size());
    if (is_seen[site.id]) continue;
    is_seen[site.id] = true;
    if (!visit(site)) continue;
    for_each_below(site, [&](const Site& below) {
      check_size(below);
      sites.push_back(&below);
    });
  }
}

std::optional<FactorGraph> FactorGraph::of(const Trace& trace) {
  try {
    FactorGraph factor_graph(trace);
    program::Graph& graph = *factor_graph.graph_;
    graph.start_run(8 * factor_graph.most_sites_);  // One arm may unfold without end.
    factor_graph.add_effect(graph.effect());
    factor_graph.scopes_ = {};
    // Only so that the graph stops growing.
    factor_graph.explore({&graph.result()}, [](const Site&) { return true; });
    return factor_graph;
  } catch (const Unbounded&) {
    return std::nullopt;
  } catch (const InputError&) {  // It is the user's error only if some run demands that part.
    return std::nullopt;
  }
}

FactorGraph::FactorGraph(const Trace& trace)
    : graph_(&trace.cells().graph()),
      most_sites_(4 * (graph_->size() + graph_->program().term_count()) + 2000),
      most_draws_(3 * trace.heap().size() + 8),
      is_permanent_(graph_->size()) {
  for (const Cell* draw : trace.permanent()) is_permanent_[draw->site->id] = true;
}

void FactorGraph::check_size(const Site& site) const {
  if (graph_->size() > most_sites_ || site.kind == Kind::turns) throw Unbounded();
}

void FactorGraph::add_effect(const Site& effect) {
  if (program::stack_is_low()) return program::on_new_stack([&] { add_effect(effect); });
  if (effect.kind == Kind::sequence) {
    for_each_below(effect, [&](const Site& part) { add_effect(part); });
  } else if (effect.is_effect) {
    add_factor(effect, scope_below(effect));
    densities(effect);
  }
}

void FactorGraph::add_factor(const Site& site, Places scope) {
  for (const std::uint32_t draw : scope)
    draws_[draw].uses.push_back(static_cast<std::uint32_t>(factors_.size()));
  factors_.push_back({&site, std::move(scope)});
}

/// If two arms differ in their density factors, plain moves must watch for runs that do.
std::size_t FactorGraph::densities(const Site& effect) const {
  if (program::stack_is_low()) return program::on_new_stack([&] { return densities(effect); });
  std::size_t count = effect.kind == Kind::score && is_continuous(effect.term->family) ? 1 : 0;
  if (effect.kind == Kind::sequence)
    for_each_below(effect, [&](const Site& part) { count += densities(part); });
  if (effect.kind != Kind::choose) return count;
  count = densities(graph_->input(effect, 1));
  if (count != densities(graph_->input(effect, 2))) throw Unbounded();
  return count;
}

const FactorGraph::Places& FactorGraph::scope_of(const Site& site) {
  if (program::stack_is_low()) return *program::on_new_stack([&] { return &scope_of(site); });
  check_size(site);
  scopes_.resize(graph_->size());
  std::optional<Places>& known = scopes_[site.id];
  if (known) return *known;
  Places scope = scope_below(site);
  if (site.kind != Kind::draw) return known.emplace(std::move(scope));
  const bool is_permanent = site.id < is_permanent_.size() && is_permanent_[site.id];
  if ((!is_permanent && !scope.empty()) || draws_.size() == most_draws_) throw Unbounded();
  places_.resize(graph_->size(), Cell::absent);
  places_[site.id] = static_cast<std::uint32_t>(draws_.size());
  draws_.push_back({&site, static_cast<std::uint32_t>(factors_.size())});
  add_factor(site, std::move(scope));
  return known.emplace(1, place(site));
}

FactorGraph::Places FactorGraph::scope_below(const Site& site) {
  Places scope;
  for_each_below(site, [&](const Site& below) {
    const Places& part = scope_of(below);
    if (std::ranges::includes(scope, part)) return;
    Places both;
    std::ranges::set_union(scope, part, std::back_inserter(both));
    if (both.size() > max_scope) throw Unbounded();
    scope = std::move(both);
  });
  return scope;
}

std::vector<bool> FactorGraph::behind_steps() const {
  std::vector<const Site*> sites;
  sites.reserve(factors_.size());
  for (const Factor& factor : factors_) sites.push_back(factor.site);
  std::vector<const Site*> steps;
  explore(std::move(sites), [&](const Site& site) {
    if (site.steps()) steps.push_back(&site);
    return !site.steps();
  });
  std::vector<bool> is_behind(draws_.size());
  explore(std::move(steps), [&](const Site& site) {
    if (site.kind == Kind::draw) is_behind[place(site)] = true;
    return site.kind != Kind::draw;
  });
  return is_behind;
}

}  // namespace bayesat::sample
