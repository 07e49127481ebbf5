#include "bayesat/choose/best_choice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>

#include "bayesat/base/disjoint_sets.hpp"
#include "bayesat/formula/formula.hpp"
#include "bayesat/plan/hypergraph.hpp"

namespace bayesat::choose {
namespace {

/// A component. Each is numbered for itself, so its cost is its own size.
struct ChoicePart {
  Formula formula;                 ///< No clause repeats a variable.
  std::vector<Variable> original;  ///< Of each variable.
};

struct ChoiceSplit {
  std::vector<Literal> choices;  ///< That were forced or could do no harm; over the original variables.
  std::size_t free = 0;          ///< Counted variables that no clause is left to constrain.
  std::vector<ChoicePart> parts;
};

Lists<std::uint32_t> occurrences_in(const Formula& formula) {
  return Lists<std::uint32_t>::grouped(std::size_t{2} * formula.variables, [&](auto put) {
    for (std::uint32_t i = 0; i < formula.clauses.size(); ++i) {
      for (const Literal each : formula.clauses[i]) put(each.code(), i);
    }
  });
}

class Splitter {
 public:
  Splitter(const ChoicePart& part, const std::vector<bool>& is_chosen)
      : part_(part),
        clauses_(part.formula.clauses),
        is_chosen_(is_chosen),
        occurrences_(occurrences_in(part.formula)),
        is_true_(occurrences_.size()),
        open_uses_(occurrences_.size()),
        open_literals_(clauses_.size()),
        is_done_(clauses_.size()) {}

  /// False on a conflict.
  bool propagate(std::optional<Literal> decision) {
    for (std::uint32_t code = 0; code < open_uses_.size(); ++code)
      open_uses_[code] = occurrences_[code].size();
    if (decision) assign(*decision);
    for (std::uint32_t i = 0; i < clauses_.size(); ++i) {
      open_literals_[i] = clauses_[i].size();
      if (!force_if_unit(i)) return false;
    }
    for (std::uint32_t code = 0; code < open_uses_.size(); ++code) choose_if_pure(Literal::from_code(code));
    for (std::size_t next = 0; next < trail_.size();) {
      const Literal literal = trail_[next++];
      for (const std::uint32_t clause : occurrences_[literal.code()]) satisfy(clause);
      for (const std::uint32_t clause : occurrences_[(~literal).code()]) {
        --open_literals_[clause];
        if (!force_if_unit(clause)) return false;
      }
    }
    return true;
  }

  /// Variables and clauses keep their order, so that equal components are written alike.
  ChoiceSplit components() const {
    ChoiceSplit result;
    for (const Literal literal : trail_) {
      if (is_chosen(literal)) result.choices.emplace_back(original(literal), literal.is_positive());
    }
    DisjointSets connected = connections();
    std::vector<std::size_t> home(part_.formula.variables);
    std::vector<Variable> renamed(home.size());
    for (std::uint32_t i = 0; i < home.size(); ++i) {
      const Literal literal = positive(Variable{i});
      if (!is_open(literal)) continue;
      if (open_uses_[literal.code()] + open_uses_[(~literal).code()] == 0) {
        ++result.free;
        continue;
      }
      home[i] = connected.find(i) == i ? result.parts.size() : home[connected.find(i)];
      ChoicePart& component = connected.find(i) == i ? result.parts.emplace_back() : result.parts[home[i]];
      renamed[i] = component.formula.add_variable();
      component.original.push_back(original(literal));
    }
    std::vector<Literal> literals;
    for (std::uint32_t clause = 0; clause < clauses_.size(); ++clause) {
      if (is_done_[clause]) continue;
      literals.clear();
      for (const Literal each : clauses_[clause]) {
        if (is_open(each)) literals.emplace_back(renamed[index(each.variable())], each.is_positive());
      }
      result.parts[home[first_open(clause)]].formula.clauses.add(literals);
    }
    return result;
  }

 private:
  Variable original(Literal literal) const { return part_.original[index(literal.variable())]; }
  bool is_chosen(Literal literal) const { return is_chosen_[index(original(literal))]; }
  bool is_open(Literal literal) const { return !is_true_[literal.code()] && !is_true_[(~literal).code()]; }

  void assign(Literal literal) {
    is_true_[literal.code()] = true;
    trail_.push_back(literal);
  }

  bool force_if_unit(std::uint32_t clause) {
    if (is_done_[clause] || open_literals_[clause] > 1) return true;
    for (const Literal literal : clauses_[clause]) {
      if (is_open(literal)) assign(literal);
      if (is_true_[literal.code()]) return true;
    }
    return false;
  }

  /// Making a literal false that no clause needs can only add models.
  void choose_if_pure(Literal literal) {
    if (open_uses_[literal.code()] == 0 && is_chosen(literal) && is_open(literal)) assign(~literal);
  }

  void satisfy(std::uint32_t clause) {
    if (is_done_[clause]) return;
    is_done_[clause] = true;
    for (const Literal literal : clauses_[clause]) {
      --open_uses_[literal.code()];
      choose_if_pure(literal);
    }
  }

  /// After propagation, a clause that is not done has an open variable.
  std::uint32_t first_open(std::uint32_t clause) const {
    return index(
        std::ranges::find_if(clauses_[clause], [&](Literal each) { return is_open(each); })->variable());
  }

  DisjointSets connections() const {
    DisjointSets connected(part_.formula.variables);
    for (std::uint32_t clause = 0; clause < clauses_.size(); ++clause) {
      if (is_done_[clause]) continue;
      const std::uint32_t first = first_open(clause);
      for (const Literal each : clauses_[clause]) {
        if (is_open(each)) connected.unite(first, index(each.variable()));
      }
    }
    return connected;
  }

  const ChoicePart& part_;
  const Lists<Literal>& clauses_;
  const std::vector<bool>& is_chosen_;
  Lists<std::uint32_t> occurrences_;  ///< By literal code, as are the next two.
  std::vector<bool> is_true_;
  std::vector<std::size_t> open_uses_;
  std::vector<std::size_t> open_literals_;  ///< By clause, as is the next.
  std::vector<bool> is_done_;
  std::vector<Literal> trail_;
};

/// The formula without repeated literals or tautologies.
ChoicePart whole_part(const Formula& formula) {
  ChoicePart part;
  while (part.formula.variables < formula.variables) part.original.push_back(part.formula.add_variable());
  std::vector<Literal> literals;
  for (const Clause clause : formula.clauses) {
    literals.assign(clause.begin(), clause.end());
    std::ranges::sort(literals);
    literals.erase(std::unique(literals.begin(), literals.end()), literals.end());
    if (std::ranges::adjacent_find(literals, {}, &Literal::variable) == literals.end()) {
      part.formula.clauses.add(literals);
    }
  }
  return part;
}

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
    std::optional<ChoiceSplit> rest;
    if (Splitter splitter(part, is_chosen_); splitter.propagate(decision)) rest = splitter.components();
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
