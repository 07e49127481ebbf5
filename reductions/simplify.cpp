// The rewrites work on the unfolded graph, where loops and calls are gone and clamps are explicit. All that
// is done to normals is one step, the reversal of an arc: x -> y becomes y -> x, by Bayes' rule. A normal
// whose arcs are all reversed is demanded by nothing, and a reading with no arc left into it is a constant
// factor.
#include "bayesat/reductions/simplify.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_set>

#include "bayesat/program/deep.hpp"
#include "bayesat/program/distribution.hpp"
#include "bayesat/reductions/residual.hpp"

namespace bayesat::reductions {
namespace {

using namespace program;
using Sites = std::set<const Site*, Earlier>;

struct NotFinite {};

class Rewriter {
 public:
  Rewriter(const Program& program, const SimplifyOptions& options, const Budget& budget)
      : graph_(program, budget), options_(options), budget_(budget) {}

  std::optional<Simplified> run() {
    try {
      list_effects(graph_.effect());
      survey(graph_.result(), 0);
    } catch (const NotFinite&) {
      return std::nullopt;
    } catch (const InputError&) {  // Perhaps in a branch that no run takes.
      return std::nullopt;
    }
    for (const Site* effect : residual_.effects) absorb_count(*effect);
    integrate_normals();
    for (const Site* effect : residual_.effects) {
      if (effect != nullptr && effect->kind == Site::Kind::score) absorb_reading(*effect);
    }
    if (rewrites_ == 0) return std::nullopt;
    return Simplified{print_residual(graph_, residual_), rewrites_};
  }

 private:
  void list_effects(const Site& site) {
    if (stack_is_low()) return on_new_stack([&] { list_effects(site); });
    if (site.kind == Site::Kind::sequence) {
      for (std::size_t i = 0; i < site.arity; ++i) list_effects(graph_.input(site, i));
      return;
    }
    places_[&site] = residual_.effects.size();
    residual_.effects.push_back(&site);
    const bool is_reading = site.kind == Site::Kind::score && number(graph_.input(site, site.arity - 1));
    if (!is_reading || !describe_normal(site)) survey(site, 0);
  }

  /// Unfolds all that a run might demand, and pins the normals that are used other than in a linear mean.
  void survey(const Site& site, std::size_t branches) {
    if (stack_is_low()) return on_new_stack([&] { survey(site, branches); });
    if (!pinned_.insert(&site).second) return;
    if (branches > 2000 || site.kind == Site::Kind::turns || pinned_.size() > 2'000'000) throw NotFinite();
    if (site.kind == Site::Kind::draw && describe_normal(site)) return;
    const bool is_choice = site.kind == Site::Kind::choose;
    for (std::size_t i = 0; i < (is_choice ? 3 : site.arity); ++i)
      survey(graph_.input(site, i), branches + (is_choice ? 1 : 0));
    if (site.kind != Site::Kind::constant || !site.value.has_items()) return;
    for (std::uint32_t i = 0; i < site.value.size; ++i) survey(graph_.item(site.value, i), branches + 1);
  }

  static std::optional<Rational> number(const Site& site) {
    if (site.kind != Site::Kind::constant || !site.value.is_exact_number()) return std::nullopt;
    return site.value.exact();
  }

  /// As a linear form in normals that have a law, or else in any draws.
  std::optional<Affine> affine(const Site& site, bool of_normals) {
    if (stack_is_low()) return on_new_stack([&] { return affine(site, of_normals); });
    graph_.spend(*site.term);
    if (const auto constant = number(site)) return Affine{*constant};
    if (site.kind == Site::Kind::draw && (!of_normals || describe_normal(site)))
      return Affine{0, {{&site, 1}}};
    if (site.kind != Site::Kind::operation || (site.op > Operator::divide && site.op != Operator::negate))
      return {};
    std::optional<Affine> left = affine(graph_.input(site, 0), of_normals);
    std::optional<Affine> right = site.arity == 1 ? Affine{-1}
                                  : left          ? affine(graph_.input(site, 1), of_normals)
                                                  : std::nullopt;
    if (!left || !right) return std::nullopt;
    if (site.op <= Operator::subtract) {
      left->add(*right, site.op == Operator::add ? 1 : -1);
      return left;
    }
    if (site.op == Operator::multiply && left->terms.empty()) std::swap(left, right);
    if (!right->terms.empty() || (site.op == Operator::divide && right->constant == 0)) return std::nullopt;
    Affine scaled;
    scaled.add(*left, site.op == Operator::divide ? Rational(1 / right->constant) : right->constant);
    return scaled;
  }

  /// Gives a law to a normal whose variance is rational and whose mean is linear in other such normals.
  bool describe_normal(const Site& site) {
    if (site.term->family != Family::normal) return false;
    if (!described_.insert(&site).second) return residual_.laws.contains(&site);
    const Site& sd = graph_.input(site, 1);
    const bool is_root = sd.kind == Site::Kind::operation && sd.op == Operator::sqrt;
    const std::optional<Rational> spread = number(is_root ? graph_.input(sd, 0) : sd);
    if (!spread || *spread <= 0) return false;
    std::optional<Affine> mean = affine(graph_.input(site, 0), true);
    if (!mean) return false;
    residual_.laws[&site] = {Family::normal, std::move(*mean),
                             is_root ? *spread : Rational(*spread * *spread)};
    link(site, true);
    return true;
  }

  void link(const Site& child, bool on) {
    for (const auto& term : residual_.laws[&child].first.terms) {
      if (on) {
        children_[term.first].insert(&child);
      } else {
        children_[term.first].erase(&child);
      }
    }
  }

  /// No other path may lead from the parent to the child.
  void reverse(const Site& parent, const Site& child) {
    budget_.check();
    link(parent, false);
    link(child, false);
    Law& x = residual_.laws[&parent];
    Law& y = residual_.laws[&child];
    const Rational slope = y.first.terms.extract(&parent).mapped();
    y.first.add(x.first, slope);
    y.second += slope * slope * x.second;
    const Rational gain = slope * x.second / y.second;
    x.first.add(y.first, -gain);
    x.first.add(child.is_effect ? Affine{*number(graph_.input(child, 2))} : Affine{0, {{&child, 1}}}, gain);
    x.second *= 1 - gain * slope;
    link(parent, true);
    link(child, true);
    is_too_long_ = is_too_long_ || bit_length(x.second.get_den()) > options_.most_bits;
  }

  // Sites are numbered parents first, and every law that stays keeps to that order.
  void integrate_normals() {
    std::set<std::pair<std::size_t, std::uint32_t>> queue;
    std::map<std::uint32_t, const Site*> sites;
    const auto cost =
        [&](const Site* site) {  // Counts are capped, so that a hub is not counted over and over.
          std::size_t arcs = residual_.laws[site].first.terms.size();
          for (const Site* child : children_[site]) {
            if ((arcs += child->is_effect ? 0 : 1) > 50) break;
          }
          return arcs;
        };
    for (const auto& entry : residual_.laws) {
      const Site* site = entry.first;
      if (site->is_effect || entry.second.family != Family::normal || pinned_.contains(site)) continue;
      sites[site->id] = site;
      queue.emplace(cost(site), site->id);
    }
    while (!queue.empty() && !is_too_long_) {
      const auto [known, id] = queue.extract(queue.begin()).value();
      const Site& site = *sites[id];
      if (cost(&site) > known) {
        queue.emplace(cost(&site), id);
        continue;
      }
      const Sites children = children_[&site];
      for (const Site* child : children) reverse(site, *child);
      link(site, false);
      for (const Site* child : children) {
        if (child->is_effect && residual_.laws[child].first.terms.empty()) drop(*child);
      }
      step(fmt::format("Integrate out the normal {}, which is used only in the means of normals",
                       site.term->name));
    }
  }

  void absorb_reading(const Site& reading) {
    if (!residual_.laws.contains(&reading)) return drop_if_constant(reading);
    const auto& terms = residual_.laws[&reading].first.terms;
    if (is_too_long_) return;
    while (!terms.empty()) reverse(*terms.rbegin()->first, reading);
    drop(reading);
    step(fmt::format("Absorb the reading {} into the normals that it measures", reading.term->name));
  }

  void drop_if_constant(const Site& score) {
    std::vector<Value> inputs;
    for (std::size_t i = 0; i < score.arity; ++i) {
      if (graph_.input(score, i).kind != Site::Kind::constant) return;
      inputs.push_back(graph_.input(score, i).value);
    }
    try {
      Distribution distribution(score.term->family);
      distribution.set(inputs[0], inputs[inputs.size() - 2]);
      if (!std::isfinite(distribution.score(inputs.back()))) return;
    } catch (const Fault&) {
      return;
    }
    drop(score);
    step(fmt::format("Clamp {}, whose weight is the same in every run", score.term->name));
  }

  std::optional<Law> prior_of(const Site& draw) {
    if (const auto found = residual_.laws.find(&draw); found != residual_.laws.end()) return found->second;
    const Family family = draw.term->family;
    const auto first = number(graph_.input(draw, 0));
    const auto second = number(graph_.input(draw, draw.arity - 1));
    if (!first || !second) return std::nullopt;
    if (family == Family::uniform && *first == 0 && *second == 1) return Law{Family::beta, {1}, 1};
    if (*first <= 0 || *second <= 0) return std::nullopt;
    return family == Family::exponential ? Law{Family::gamma, {1}, *second} : Law{family, {*first}, *second};
  }

  /// Beta-bernoulli, beta-geometric, gamma-poisson and gamma-exponential.
  void absorb_count(const Site& score) {
    if (score.kind != Site::Kind::score || score.arity != 2 ||
        graph_.input(score, 1).kind != Site::Kind::constant)
      return;
    const std::optional<Affine> form = affine(graph_.input(score, 0), false);
    if (!form || form->constant != 0 || form->terms.size() != 1) return;
    const auto& [draw, factor] = *form->terms.begin();
    std::optional<Law> law = prior_of(*draw);
    const Value seen = graph_.input(score, 1).value;
    const Family family = score.term->family;
    if (!law || factor <= 0) return;
    const bool is_trial = law->family == Family::beta && factor == 1;
    const bool is_size = seen.is_exact_number() && seen.exact() >= 0;
    if (is_trial && family == Family::bernoulli && seen.kind == Value::Kind::boolean) {
      (seen.truth() ? law->first.constant : law->second) += 1;
    } else if (is_size && law->family == Family::gamma && family == Family::poisson &&
               seen.is_small_integer()) {
      law->first.constant += seen.exact();
      law->second += factor;
    } else if (is_size && ((law->family == Family::gamma && family == Family::exponential) ||
                           (is_trial && family == Family::geometric && seen.is_small_integer()))) {
      law->first.constant += 1;
      law->second += factor * seen.exact();
    } else {
      return;
    }
    residual_.laws[draw] = *law;
    drop(score);
    step(fmt::format("Absorb the reading {} = {} into {}, as {} is conjugate to {}", score.term->name,
                     text(seen), draw->term->name, name(law->family), name(family)));
  }

  void drop(const Site& effect) { residual_.effects[places_.at(&effect)] = nullptr; }
  void step(const std::string& rewrite) {
    ++rewrites_;
    if (options_.on_step) options_.on_step(rewrite, print_residual(graph_, residual_));
  }

  Graph graph_;
  const SimplifyOptions& options_;
  const Budget& budget_;
  Residual residual_;
  std::unordered_map<const Site*, std::size_t> places_;
  std::unordered_map<const Site*, Sites> children_;
  std::unordered_set<const Site*> pinned_, described_;
  std::size_t rewrites_ = 0;
  bool is_too_long_ = false;
};

bool is_named(const Term& pattern, const std::set<std::string>& names) {
  if (stack_is_low()) return on_new_stack([&] { return is_named(pattern, names); });
  return names.contains(pattern.name) ||
         std::ranges::any_of(pattern.parts, [&](const Term* part) { return is_named(*part, names); });
}

/// Goes up through each block, keeping the lines that observe or bind a name used below them.
bool drop_unused(Term& copy, const Term& checked, std::set<std::string>& used) {
  if (stack_is_low()) return on_new_stack([&] { return drop_unused(copy, checked, used); });
  if (copy.kind == Term::Kind::name || copy.kind == Term::Kind::call) used.insert(copy.name);
  bool dropped = false;
  for (std::size_t i = copy.parts.size(); i-- > 0;) {
    const Term& part = checked[i];
    const bool binds = part.kind == Term::Kind::bind || part.kind == Term::Kind::let;
    if (binds ? !part.observes && !is_named(part[0], used)
              : part.kind == Term::Kind::definition && !used.contains(part.name)) {
      copy.parts[i] = nullptr;
    }
    dropped = copy.parts[i] == nullptr || drop_unused(*copy.parts[i], part, used) || dropped;
  }
  std::erase(copy.parts, nullptr);
  return dropped;
}

}  // namespace

Simplified simplify(const Program& program, const SimplifyOptions& options, const Budget& budget) {
  if (stack_is_low()) return on_new_stack([&] { return simplify(program, options, budget); });
  Program kept;
  kept.file = program.file;
  kept.body = kept.copy(*program.body);
  std::set<std::string> used;
  const bool dropped = drop_unused(*kept.body, *program.body, used);
  check(kept);
  if (dropped && options.on_step) options.on_step("Drop the lines that nothing demands", kept);
  if (std::optional<Simplified> rewritten = Rewriter(kept, options, budget).run())
    return std::move(*rewritten);
  return {std::move(kept)};
}

}  // namespace bayesat::reductions
