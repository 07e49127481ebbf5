#include "bayesat/questions/independent.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bayesat/base/random.hpp"
#include "bayesat/eliminate/eliminate.hpp"
#include "bayesat/eliminate/joint_table.hpp"
#include "bayesat/network/validate.hpp"

namespace bayesat::questions {
namespace {

using independence::Triple;

/// Beyond this, guessing a witness is cheaper than a table, and Z is gone through in parts.
constexpr double most_cells_at_once = 4096;
/// A dependence usually shows at almost any outcome, so a few guesses find it.
constexpr int guesses = 4;

template <class Item>
std::vector<Item> operator+(std::vector<Item> first, const std::vector<Item>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Vertices distinct(Vertices vertices) {
  std::ranges::sort(vertices);
  vertices.erase(std::unique(vertices.begin(), vertices.end()), vertices.end());
  return vertices;
}

class WitnessSearch {
 public:
  WitnessSearch(const Network& network, const Triple& triple, const Findings& always, const Budget& budget)
      : network_(network),
        triple_{distinct(triple.x), distinct(triple.given), distinct(triple.y)},
        always_(always),
        budget_(budget) {}

  std::optional<Dependence> witness() const {
    const double pairs = cells(triple_.x) * cells(triple_.y);
    Random random(1);
    for (int guess = 0; guess < guesses && pairs * cells(triple_.given) > most_cells_at_once; ++guess) {
      if (auto found = witness_at(possible_outcome(random))) return found;
    }
    if (pairs > max_independence_table) {
      throw Stopped(
          StopReason::declined,
          fmt::format("X and Y are not d-separated, and have more than {} combinations of states to compare",
                      max_independence_table));
    }
    Vertices outer = triple_.given;
    Vertices inner;
    for (double size = pairs; !outer.empty() && (size *= cells({outer.back()})) <= most_cells_at_once;
         outer.pop_back())
      inner.insert(inner.begin(), outer.back());
    return witness_among(outer, inner);
  }

 private:
  double cells(const Vertices& vertices) const {
    double count = 1;
    for (const Vertex vertex : vertices) count *= network_[vertex].state_count();
    return count;
  }

  Findings findings_at(const Vertices& vertices, std::size_t cell) const {
    Findings findings(vertices.size());
    for (std::size_t i = vertices.size(); i-- > 0; cell /= network_[vertices[i]].state_count())
      findings[i] = {vertices[i], static_cast<State>(cell % network_[vertices[i]].state_count())};
    return findings;
  }

  Rational probability(const Findings& findings) const {
    return eliminate::probability(network_, {findings + always_, {}}, {}, budget_);
  }

  std::vector<State> possible_outcome(Random& random) const {
    std::vector<State> outcome(network_.size());
    for (const Vertex vertex : parents_first(network_)) {
      std::vector<State> parents;
      for (const Vertex parent : network_[vertex].parents) parents.push_back(outcome[index(parent)]);
      const std::uint32_t states = network_[vertex].state_count();
      std::uint32_t state = random.below(states);
      while (network_.probability(vertex, State{state}, parents) == 0) state = (state + 1) % states;
      outcome[index(vertex)] = State{state};
    }
    return outcome;
  }

  std::optional<Dependence> witness_at(const std::vector<State>& outcome) const {
    const auto observed = [&](const Vertices& vertices) {
      Findings findings;
      for (const Vertex vertex : vertices) findings.push_back({vertex, outcome[index(vertex)]});
      return findings;
    };
    Dependence at{observed(triple_.x), observed(triple_.y), observed(triple_.given)};
    const Rational total = probability(at.given);
    if (total == 0) return std::nullopt;
    at.joint = probability(at.x + at.y + at.given) / total;
    at.of_x = probability(at.x + at.given) / total;
    at.of_y = probability(at.y + at.given) / total;
    return at.joint == at.of_x * at.of_y ? std::nullopt : std::optional(at);
  }

  /// In a table of Pr(x, y, z) for one z, with y fastest.
  std::optional<Dependence> witness_in(std::span<const Rational> table) const {
    std::vector<Rational> of_x(static_cast<std::size_t>(cells(triple_.x)));
    std::vector<Rational> of_y(table.size() / of_x.size());
    Rational total;
    Pacer pacer(budget_);
    for (std::size_t cell = 0; cell < table.size(); ++cell) {
      of_x[cell / of_y.size()] += table[cell];
      of_y[cell % of_y.size()] += table[cell];
      pacer.spend(1000);
    }
    for (const Rational& part : of_x) total += part;
    for (std::size_t cell = 0; cell < table.size(); ++cell) {
      const std::size_t x = cell / of_y.size();
      const std::size_t y = cell % of_y.size();
      pacer.spend(1000);
      if (table[cell] * total == of_x[x] * of_y[y]) continue;
      return Dependence{findings_at(triple_.x, x), findings_at(triple_.y, y), {},
                        table[cell] / total,       of_x[x] / total,           of_y[y] / total};
    }
    return std::nullopt;
  }

  std::optional<Dependence> witness_given(const Findings& fixed, const Vertices& inner) const {
    const std::vector<Rational> table =
        eliminate::joint_table(network_, {fixed + always_, {}}, inner + triple_.x + triple_.y, budget_);
    const auto pairs = static_cast<std::size_t>(cells(triple_.x) * cells(triple_.y));
    for (std::size_t z = 0; z * pairs < table.size(); ++z) {
      std::optional<Dependence> found = witness_in(std::span(table).subspan(z * pairs, pairs));
      if (!found) continue;
      found->given = fixed + findings_at(inner, z);
      return found;
    }
    return std::nullopt;
  }

  /// Goes through the possible states of `outer` depth first, with a table over `inner` for each.
  std::optional<Dependence> witness_among(const Vertices& outer, const Vertices& inner) const {
    Findings fixed;
    do {
      budget_.check();
      if (fixed.size() == outer.size()) {
        if (auto found = witness_given(fixed, inner)) return found;
      } else if (fixed.empty() || probability(fixed) != 0) {
        fixed.push_back({outer[fixed.size()], State{0}});
        continue;
      }
      while (!fixed.empty() && index(fixed.back().state) + 1 == network_[fixed.back().vertex].state_count())
        fixed.pop_back();
      if (!fixed.empty()) fixed.back().state = State{index(fixed.back().state) + 1};
    } while (!fixed.empty());
    return std::nullopt;
  }

  const Network& network_;
  Triple triple_;
  const Findings& always_;
  const Budget& budget_;
};

}  // namespace

Independence independent(const Network& network, const Triple& triple, const Findings& always,
                         const Budget& budget) {
  validate(network);
  validate(network, {always}, triple.x + triple.given + triple.y);
  Triple whole = triple;
  for (const Finding& finding : always) whole.given.push_back(finding.vertex);
  const Dag graph(network);
  independence::check_disjoint(graph, whole);
  if (independence::separated(graph, whole)) return {true};
  return {false, WitnessSearch(network, triple, always, budget).witness()};
}

}  // namespace bayesat::questions
