#include "bayesat/reductions/rewrite/survey.hpp"

#include <algorithm>

#include "bayesat/program/deep.hpp"

namespace bayesat::reductions {
namespace {

constexpr std::size_t most_flat_sites = 4'000'000;
constexpr std::size_t most_flat_depth = 2000;  ///< Of tuples and arrays within each other.
constexpr int most_flat_branches = 12;

bool is_under_many_branches(const Site& site) {
  int count = 0;
  for (const auto* guard = site.guard; guard != nullptr && count <= most_flat_branches; guard = guard->outer)
    ++count;
  return count > most_flat_branches;
}

/// Nothing unless the site is a number that no draw bears on and that cannot fail.
std::optional<Value> fixed_number(Graph& graph, const Site& site, int depth = 8) {
  if (site.kind == Site::Kind::constant && site.value.is_number()) return site.value;
  if (site.kind != Site::Kind::operation || !site.is_fixed || depth == 0) return std::nullopt;
  const auto left = fixed_number(graph, graph.input(site, 0), depth - 1);
  const auto right = site.arity == 1 ? left : fixed_number(graph, graph.input(site, 1), depth - 1);
  try {
    const Value value = left && right ? apply(site.op, *left, *right, graph.pool()) : Value();
    return value.is_number() ? std::optional(value) : std::nullopt;
  } catch (const program::Fault&) {
    return std::nullopt;
  }
}

}  // namespace

std::vector<const Site*> Survey::list_effects() {
  std::vector<const Site*> effects;
  list_effects(graph_.effect(), effects);
  return effects;
}

void Survey::list_effects(const Site& site, std::vector<const Site*>& effects) {
  if (program::stack_is_low()) return program::on_new_stack([&] { list_effects(site, effects); });
  if (site.kind == Site::Kind::sequence) {
    for (std::size_t i = 0; i < site.arity; ++i) {
      latest_ = site.inputs[i];
      list_effects(graph_.input(site, i), effects);
    }
  } else if (site.kind != Site::Kind::constant) {
    effects.push_back(&site);
  }
}

void Survey::visit_all(const Residual& residual) {
  for (const Site* effect : residual.effects) {
    if (!residual.dropped.contains(effect)) visit(*effect, false, 0);
  }
  visit(graph_.result(), false, 0);
}

void Survey::visit(const Site& site, bool in_mean, std::size_t depth) {
  if (program::stack_is_low()) return program::on_new_stack([&] { visit(site, in_mean, depth); });
  const bool has_items = site.kind == Site::Kind::constant && site.value.has_items();
  if (site.kind == Site::Kind::constant && !has_items) return;
  Facts& facts = facts_[&site];
  facts.is_pinned = facts.is_pinned || !in_mean;
  if (++facts.uses > 1) return;
  sites_.push_back(&site);
  if (!has_items) latest_ = &site;
  const bool is_choice = site.kind == Site::Kind::choose;
  const bool is_open_loop =
      site.kind == Site::Kind::turns || (is_choice && site.term->kind == Term::Kind::loop);
  if (is_open_loop || (is_choice && is_under_many_branches(site)) || depth > most_flat_depth ||
      sites_.size() > most_flat_sites) {
    throw Unbounded();
  }
  const bool is_linear = is_normal(site);
  for (std::size_t i = 0; i < (is_choice ? 3 : site.arity); ++i) {
    visit(graph_.input(site, i), is_linear && i < 2, depth);
  }
  for (std::uint32_t i = 0; has_items && i < site.value.size; ++i) {
    const Site& item = graph_.item(site.value, i);
    if (item.frame != nullptr) latest_ = &item;
    if (site.value.size > most_flat_sites) throw Unbounded();
    visit(item, false, depth + 1);
  }
}

/// Of a positive number that is written with products, quotients and square roots.
std::optional<Rational> Survey::square(const Site& site, int depth) {
  if (const auto number = exact_constant(site))
    return *number > 0 ? std::optional<Rational>(*number * *number) : std::nullopt;
  if (site.kind != Site::Kind::operation || depth == 0) return std::nullopt;
  if (site.op == Operator::sqrt) {
    const auto number = exact_constant(graph_.input(site, 0));
    return number > 0 ? number : std::nullopt;
  }
  if (site.op != Operator::multiply && site.op != Operator::divide) return std::nullopt;
  const auto left = square(graph_.input(site, 0), depth - 1);
  const auto right = square(graph_.input(site, 1), depth - 1);
  if (!left || !right) return std::nullopt;
  return site.op == Operator::multiply ? Rational(*left * *right) : Rational(*left / *right);
}

/// A draw or a reading from a normal of rational variance, or a linear operation on such a draw.
bool Survey::is_normal(const Site& site) {
  if (site.kind == Site::Kind::draw || site.kind == Site::Kind::score) {
    return site.term->family == Family::normal && square(graph_.input(site, 1));
  }
  if (site.kind != Site::Kind::operation || (site.op > Operator::divide && site.op != Operator::negate))
    return false;
  if (program::stack_is_low()) return program::on_new_stack([&] { return is_normal(site); });
  std::optional<bool>& known = facts_[&site].is_normal;
  if (known) return *known;
  const Site& left = graph_.input(site, 0);
  const Site& right = graph_.input(site, site.arity - 1);
  const auto scale = exact_constant(right);
  known = site.op == Operator::divide ? scale && *scale != 0 && is_normal(left)
          : site.op == Operator::multiply
              ? (scale && is_normal(left)) || (exact_constant(left) && is_normal(right))
              : is_normal(left) || is_normal(right);
  return *known;
}

/// An operation with one use is spelled out in its user's law. A shared one has its own, or forms would
/// double.
bool Survey::has_law(const Site& site) {
  if (!is_normal(site)) return false;
  const Facts& facts = facts_.at(&site);
  return site.kind != Site::Kind::operation || facts.is_pinned || facts.uses > 1;
}

void Survey::add_terms(const Site& site, const Rational& factor, Affine& form) {
  if (program::stack_is_low()) return program::on_new_stack([&] { add_terms(site, factor, form); });
  if (const auto number = exact_constant(site)) {
    form.constant += factor * *number;
  } else if (!is_normal(site)) {
    Affine::add(form.others, &site, factor);
  } else if (has_law(site)) {
    Affine::add(form.normals, &site, factor);
  } else {
    add_operands(site, factor, form);
  }
}

void Survey::add_operands(const Site& site, const Rational& factor, Affine& form) {
  const Site& left = graph_.input(site, 0);
  if (site.kind != Site::Kind::operation) return add_terms(left, factor, form);
  if (site.op == Operator::negate) return add_terms(left, -factor, form);
  const Site& right = graph_.input(site, 1);
  if (site.op == Operator::divide) return add_terms(left, factor / *exact_constant(right), form);
  if (site.op == Operator::multiply) {
    const auto scale = exact_constant(right);
    return add_terms(scale ? left : right, factor * (scale ? *scale : *exact_constant(left)), form);
  }
  add_terms(left, factor, form);
  add_terms(right, site.op == Operator::add ? factor : Rational(-factor), form);
}

void Survey::add_normals(const Residual& residual, Normals& normals) {
  std::vector<const Site*> found;
  std::ranges::copy_if(sites_, std::back_inserter(found), [&](const Site* site) { return has_law(*site); });
  std::ranges::sort(found, Earlier());
  const std::unordered_set<const Site*> always(residual.effects.begin(), residual.effects.end());
  for (const Site* site : found) {
    Law law{Family::normal};
    add_operands(*site, 1, law.first);
    if (site->kind != Site::Kind::operation) law.second = *square(graph_.input(*site, 1));
    Normals::Use use{facts_.at(site).is_pinned};
    if (always.contains(site)) use.seen = exact_constant(graph_.input(*site, 2));
    use.is_opaque = (site->is_effect && !use.seen) ||
                    std::ranges::any_of(law.first.others,
                                        [&](const auto& term) { return !fixed_number(graph_, *term.first); });
    normals.add(*site, std::move(law), std::move(use));
  }
}

}  // namespace bayesat::reductions
