#include "bayesat/choose/best_choice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "bayesat/choose/choice_parts.hpp"
#include "bayesat/plan/hypergraph.hpp"

namespace bayesat::choose {
namespace {

struct Best {
  Integer models;
  std::vector<Literal> choices;
};

/// What is known of a part: `best.models` bounds it from above, and is its value once it is solved.
struct Known {
  Best best;
  bool solved = false;
};

using Key = std::vector<std::uint32_t>;

Key key_of(const ChoicePart& part) {
  Key key;
  for (const Clause clause : part.formula.clauses) {
    key.push_back(static_cast<std::uint32_t>(clause.size()));
    for (const Literal each : clause) {
      key.push_back(Literal(part.original[index(each.variable())], each.is_positive()).code());
    }
  }
  return key;
}

/// Branching on a separator first lets a part fall into components.
std::vector<std::uint32_t> branching_depths(const Formula& formula, const Budget& budget) {
  const plan::Hypergraph graph = plan::hypergraph_of(formula);
  return plan::separator_depths(graph, plan::find_order(graph, {}, budget));
}

class Maximiser {
 public:
  Maximiser(std::vector<bool> is_chosen, std::vector<std::uint32_t> depths, const search::Options& options,
            const Budget& budget)
      : is_chosen_(std::move(is_chosen)), depths_(std::move(depths)), options_(options), budget_(budget) {}

  /// The best for `part` under `decision`, if that has more models than `floor`.
  std::optional<Best> beat(const ChoicePart& part, std::optional<Literal> decision, const Integer& floor,
                           std::size_t depth) {
    budget_.check();
    std::optional<ChoiceSplit> rest = split(part, decision, is_chosen_);
    if (!rest) return std::nullopt;
    std::vector<Known> known;
    std::vector<Integer> bounds{power_of_two(rest->free)};
    for (const ChoicePart& component : rest->parts) {
      known.push_back(bound(component));
      bounds.push_back(known.back().best.models);
    }
    Best best{product(std::move(bounds)), std::move(rest->choices)};
    for (std::size_t i = 0; i < known.size() && best.models > floor; ++i) {
      if (!known[i].solved) {
        const Integer others = best.models / known[i].best.models;
        known[i] = branch(rest->parts[i], known[i].best.models, floor / others, depth);
        best.models = others * known[i].best.models;
      }
      best.choices.insert(best.choices.end(), known[i].best.choices.begin(), known[i].best.choices.end());
    }
    return best.models > floor ? std::optional(std::move(best)) : std::nullopt;
  }

  std::size_t branches() const { return branches_; }

 private:
  bool is_chosen(const ChoicePart& part, Literal literal) const {
    return is_chosen_[index(part.original[index(literal.variable())])];
  }

  Known bound(const ChoicePart& part) {
    Key key = key_of(part);
    if (const auto found = cache_.find(key); found != cache_.end()) return found->second;
    ChoicePart relaxed{{part.formula.variables, {}}, part.original};
    for (const Clause clause : part.formula.clauses) {
      if (std::ranges::none_of(clause, [&](Literal each) { return is_chosen(part, each); })) {
        relaxed.formula.clauses.add(clause);
      }
    }
    if (relaxed.formula.clauses.size() == part.formula.clauses.size()) {
      return remember(std::move(key),
                      {{search::count(part.formula, options_, budget_).value().get_num()}, true});
    }
    // Without chosen variables in its clauses, every component is counted at once.
    const std::optional<Best> most = beat(relaxed, std::nullopt, 0, 0);
    return {{most ? most->models : 0}, false};
  }

  /// Solves the part, or else shows that `floor` bounds it.
  Known branch(const ChoicePart& part, const Integer& ceiling, const Integer& floor, std::size_t depth) {
    if (depth == max_choice_depth) {
      throw Stopped(StopReason::declined,
                    fmt::format("more than {} chosen variables depend on each other", max_choice_depth));
    }
    ++branches_;
    const Literal first = most_promising(part);
    Known known{{floor}, false};
    for (const Literal decision : {first, ~first}) {
      if (known.best.models >= ceiling) break;
      if (auto better = beat(part, decision, known.best.models, depth + 1))
        known = {std::move(*better), true};
    }
    return remember(key_of(part), std::move(known));
  }

  /// Of the chosen variables nearest the centre, the literal that satisfies the most short clauses.
  Literal most_promising(const ChoicePart& part) const {
    std::vector<double> scores(std::size_t{2} * part.formula.variables);
    for (const Clause clause : part.formula.clauses) {
      for (const Literal each : clause)
        scores[each.code()] += 1.0 / static_cast<double>(clause.size() * clause.size());
    }
    const auto rank = [&](Literal each) {
      return std::tuple(!is_chosen(part, each), depths_[index(part.original[index(each.variable())])],
                        -(scores[each.code()] + scores[(~each).code()]), -scores[each.code()]);
    };
    return std::ranges::min(part.formula.clauses.items(), {}, rank);
  }

  Known remember(Key key, Known known) {
    constexpr std::size_t entry_bytes = 192;
    cache_bytes_ += entry_bytes + 8 * (key.size() + known.best.choices.size());
    if (cache_bytes_ > budget_.memory() / 4) {
      cache_.clear();
      cache_bytes_ = 0;
    }
    return cache_[std::move(key)] = std::move(known);
  }

  std::vector<bool> is_chosen_;
  std::vector<std::uint32_t> depths_;
  const search::Options& options_;
  const Budget& budget_;
  std::map<Key, Known> cache_;
  std::size_t cache_bytes_ = 0;
  std::size_t branches_ = 0;
};

}  // namespace

BestChoice best_choice(const Circuit& circuit, std::span<const Variable> chosen,
                       const search::Options& options, const Budget& budget) {
  const ChoicePart whole = whole_part(to_cnf(circuit));
  std::vector<bool> is_chosen(whole.formula.variables);
  for (const Variable variable : chosen) is_chosen[index(variable)] = true;
  Maximiser maximiser(std::move(is_chosen), branching_depths(whole.formula, budget), options, budget);
  const Best best = maximiser.beat(whole, std::nullopt, 0, 0).value_or(Best{});

  Assignment values(whole.formula.variables);
  for (const Literal literal : best.choices) values[index(literal.variable())] = literal.is_positive();
  BestChoice result{best.models, {}, maximiser.branches()};
  for (const Variable variable : chosen) result.choice.emplace_back(variable, values[index(variable)]);
  return result;
}

}  // namespace bayesat::choose
