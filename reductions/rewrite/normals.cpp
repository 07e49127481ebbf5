// Every law that stays names only earlier sites, which keeps the arcs free of cycles.
#include <fmt/core.h>

#include <algorithm>

#include "bayesat/reductions/rewrite/survey.hpp"

namespace bayesat::reductions {
namespace {

/// Integrating a normal out ties each of its children to all the others.
constexpr std::size_t most_tied_children = 16;

const Site* latest_normal(const Law& law) {
  return law.first.normals.empty() ? nullptr : law.first.normals.rbegin()->first;
}

}  // namespace

void Normals::add(const Site& site, Law law, Use use) {
  const auto is_opaque = [&](const auto& term) { return node(term.first).is_opaque; };
  use.is_opaque = use.is_opaque || std::ranges::any_of(law.first.normals, is_opaque);
  if (use.is_opaque) {
    use.seen.reset();
    for (const auto& term : law.first.normals) node(term.first).feeds_opaque = true;
  }
  if (use.seen) readings_.push_back(&site);
  if (!site.is_effect) normals_.push_back(&site);
  nodes_[&site] = {std::move(use), &(residual_.laws[&site] = std::move(law))};
  link(&site, true);
}

void Normals::link(const Site* child, bool on) {
  const Node& own = node(child);
  for (const auto& term : own.law->first.normals) {
    Sites& sites = own.seen ? node(term.first).readings : node(term.first).children;
    if (on) {
      sites.insert(child);
    } else {
      sites.erase(child);
    }
  }
}

void Normals::spend(const Law& x, const Law& y) {
  budget_.check();
  const auto words =
      static_cast<double>(mpz_size(x.second.get_den_mpz_t()) + mpz_size(y.second.get_den_mpz_t()));
  work_ += static_cast<double>(x.first.normals.size() + y.first.normals.size() + 4) *
           (words / 4 + words * words / 400);
  constexpr double least_nodes = 5000;
  if (work_ > options_.most_work * (least_nodes + static_cast<double>(nodes_.size()))) {
    throw Stopped(StopReason::declined, "the exact numbers grow too long");
  }
}

/// Its value less its mean.
Affine Normals::surprise(const Site* child) {
  const Node& own = node(child);
  Affine form = own.seen ? Affine{*own.seen} : Affine{0, {{child, 1}}};
  form.add(own.law->first, -1);
  return form;
}

/// No other path may lead from the parent to the child. A parent that is gone needs no new law.
void Normals::reverse(const Site* parent, const Site* child) {
  link(parent, false);
  link(child, false);
  Law& x = *node(parent).law;
  Law& y = *node(child).law;
  spend(x, y);
  const Rational slope = std::move(y.first.normals.extract(parent).mapped());
  const Rational covariance = slope * x.second;
  y.first.add(x.first, slope);
  y.second += slope * covariance;
  if (!node(parent).is_gone && covariance != 0) {
    const Rational gain = covariance / y.second;
    x.first.add(surprise(child), gain);
    x.second -= gain * covariance;
  }
  if (!node(parent).is_gone) link(parent, true);
  link(child, true);
  residual_.changed.insert({parent, child});
}

/// Turns two readings of a normal into one of it and one that is free of it, with the same product.
void Normals::combine(const Site* kept, const Site* reading, const Site* normal) {
  link(kept, false);
  link(reading, false);
  Law& x = *node(kept).law;
  Law& y = *node(reading).law;
  spend(x, y);
  const Rational slope = y.first.normals.at(normal) / x.first.normals.at(normal);
  const Rational covariance = slope * x.second;
  y.first.add(surprise(kept), slope);
  y.second += slope * covariance;
  const Rational gain = covariance / y.second;
  x.first.add(surprise(reading), -gain);
  x.second -= gain * covariance;
  link(kept, true);
  link(reading, true);
  residual_.changed.insert({kept, reading});
}

/// Gives each reading a latest normal of its own, as in a QR factorisation, so they never outnumber the
/// normals.
void Normals::file(const Site* reading) {
  const Site* first_met = nullptr;
  const Site* normal = nullptr;
  while ((normal = latest_normal(*node(reading).law)) != nullptr && node(normal).leads != nullptr) {
    if (first_met == nullptr) first_met = node(normal).leads;
    combine(node(normal).leads, reading, normal);
  }
  if (normal != nullptr) node(normal).leads = reading;
  if (normal == nullptr) residual_.drop(*reading);
  if (first_met != nullptr) {
    residual_.step(fmt::format("Combine the reading {} with an earlier {}, which measures the same normal",
                               label(*reading), label(*first_met)));
  } else if (normal == nullptr) {
    residual_.step(
        fmt::format("Drop the reading {}, whose weight is the same in every run", label(*reading)));
  }
}

/// Leaves the reading to be filed again, unless it is dropped.
void Normals::absorb(const Site* normal, const Site* reading) {
  node(latest_normal(*node(reading).law)).leads = nullptr;
  reverse(normal, reading);
  if (latest_normal(*node(reading).law) == nullptr) residual_.drop(*reading);
  residual_.step(fmt::format("Absorb the reading {} into {}, as normal is conjugate to normal",
                             label(*reading), label(*normal)));
}

std::size_t Normals::bits(const Site* normal) {
  const auto size = [&](const Site* site) {
    const Law& law = *node(site).law;
    return std::max({bit_length(law.second.get_num()), bit_length(law.second.get_den()),
                     bit_length(law.first.constant.get_den())});
  };
  const Node& own = node(normal);
  std::size_t most = std::max(size(normal), own.leads != nullptr ? size(own.leads) : 0);
  return own.children.empty() ? most : std::max(most, size(*own.children.begin()));
}

bool Normals::can_integrate(const Site* normal) {
  const Node& own = node(normal);
  if (own.is_gone || own.is_pinned || bits(normal) > options_.most_bits) return false;
  // One child demanded all that the normal demands. A second would come to demand what the first does.
  if (own.is_opaque || own.feeds_opaque) return own.readings.empty() && own.children.size() <= 1;
  const auto is_let = [&](const Site* child) {
    return node(child).is_pinned && node(child).law->second == 0;
  };
  return own.children.size() <= 1 ||
         (own.children.size() <= most_tied_children && !std::ranges::all_of(own.children, is_let));
}

void Normals::integrate(const Site* normal) {
  Node& own = node(normal);
  const bool was_drawn = own.law->second != 0 || normal->kind == Site::Kind::draw;
  // A reading comes after the normals in it, so that no other path leads to it.
  std::vector<const Site*> users(own.children.begin(), own.children.end());
  users.insert(users.end(), own.readings.begin(), own.readings.end());
  std::ranges::stable_sort(users, {}, [&](const Site* user) {
    return (node(user).seen ? latest_normal(*node(user).law) : user)->id;
  });
  for (const Site* user : users) {
    if (node(user).seen) {
      absorb(normal, user);
    } else {
      own.is_gone = user == users.back();
      reverse(normal, user);
      if (!node(user).is_opaque) continue;
      for (const auto& term : node(user).law->first.normals) node(term.first).feeds_opaque = true;
    }
  }
  own.is_gone = true;
  link(normal, false);
  residual_.changed.insert(normal);
  if (was_drawn && (users.empty() || !node(users.back()).seen)) {
    residual_.step(
        fmt::format("Integrate out {}, which is used only in the means of normals", label(*normal)));
  }
  for (const Site* user : users) {
    if (node(user).seen && !residual_.dropped.contains(user)) file(user);
  }
}

/// Cheapest first. Long numbers count, so a long series is merged in a balanced tree: from one end, each of
/// its n steps would work on numbers of n digits.
void Normals::integrate_all() {
  const auto cost = [&](const Site* normal) {
    const std::size_t arcs = node(normal).law->first.normals.size() + node(normal).children.size() + 1;
    return arcs * arcs * (1 + bits(normal) / 2048);
  };
  std::set<std::tuple<std::size_t, std::uint32_t, const Site*>> queue;
  const auto offer = [&](const Site* normal) {
    if (!normal->is_effect && can_integrate(normal)) queue.emplace(cost(normal), normal->id, normal);
  };
  std::ranges::for_each(normals_, offer);
  while (!queue.empty()) {
    const auto [known, id, normal] = queue.extract(queue.begin()).value();
    if (!can_integrate(normal)) continue;
    if (cost(normal) > known) {
      offer(normal);
      continue;
    }
    std::vector<const Site*> neighbours(node(normal).children.begin(), node(normal).children.end());
    for (const auto& term : node(normal).law->first.normals) neighbours.push_back(term.first);
    integrate(normal);
    *node(normal).law = {};
    std::ranges::for_each(neighbours, offer);
  }
}

void Normals::rewrite() {
  for (const Site* reading : readings_) {
    const Affine::Terms& measured = node(reading).law->first.normals;
    const Site* only = measured.size() == 1 ? measured.begin()->first : nullptr;
    if (only != nullptr && node(only).leads == nullptr && node(only).law->first.normals.empty()) {
      absorb(only, reading);
    } else {
      file(reading);
    }
  }
  integrate_all();
  for (auto normal = normals_.rbegin(); normal != normals_.rend(); ++normal) {
    const Site* reading = node(*normal).leads;
    if (reading == nullptr || bits(*normal) > options_.most_bits) continue;
    absorb(*normal, reading);
    if (!residual_.dropped.contains(reading)) file(reading);
  }
  integrate_all();
}

}  // namespace bayesat::reductions
