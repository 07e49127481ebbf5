#include "bayesat/search/count/bounds.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>

#include "bayesat/search/proof/proof_builder.hpp"

namespace bayesat::search {
namespace {

/// The sum of the absolute values of a shown variable's weights.
Integer magnitude(const Problem& problem, Variable variable) {
  return abs(problem.weight(positive(variable))) + abs(problem.weight(negative(variable)));
}

/// Clauses that share no variable are independent, and each rules out one assignment to its own. With
/// negative weights this bounds the absolute value.
Integer upper_by_disjoint_clauses(const Problem& problem) {
  std::vector<bool> taken = problem.hidden;
  std::vector<Integer> factors;
  for (const Clause clause : disjoint_clauses(problem)) {
    std::vector<Integer> all;
    std::vector<Integer> falsifying;
    for (const Literal literal : clause) {
      taken[index(literal.variable())] = true;
      all.push_back(magnitude(problem, literal.variable()));
      falsifying.emplace_back(abs(problem.weight(~literal)));
    }
    factors.emplace_back(product(std::move(all)) - product(std::move(falsifying)));
  }
  std::size_t doublings = 0;
  for (std::uint32_t i = 0; i < problem.formula.variables; ++i) {
    if (taken[i]) continue;
    if (problem.has_weights(Variable{i})) {
      factors.push_back(magnitude(problem, Variable{i}));
    } else {
      ++doublings;
    }
  }
  return product(std::move(factors)) << doublings;
}

/// A clause of k literals rules out at most 2^-k of all assignments. For plain counts only.
Integer lower_by_union(const Formula& formula) {
  std::map<std::size_t, unsigned long> clauses_by_width;
  for (const Clause clause : formula.clauses) ++clauses_by_width[clause.size()];
  Integer left = power_of_two(formula.variables);
  for (const auto& [width, clauses] : clauses_by_width)
    left -= Integer(clauses) << (formula.variables - width);
  return left > 0 ? left : 0;
}

Interval operator+(const Interval& left, const Interval& right) {
  return {left.lower + right.lower, left.upper + right.upper};
}

Interval exactly(const Integer& value) {
  return {value, value};
}

/// Reads a task's stack from the top down. Each open component costs time in proportion to its size, so only
/// the first frames are read, and the next one counts as not started.
template <Builder B>
class TaskBounds {
  using CountTask = Task<B>;

 public:
  explicit TaskBounds(const Instance& instance) : instance_(instance) {}

  /// Its helpers must have been read.
  const Interval& read(const CountTask& task) {
    Interval& bounds = bounds_[&task];
    if (task.depth == 0) return bounds = exactly(task.result().value());
    const std::size_t frames = frames_to_read(instance_, task.depth);
    bounds = frames < task.depth ? of_part(task, task.frames[frames].part) : exactly(1);
    for (std::size_t i = frames; i-- > 0;) {
      const auto& frame = task.frames[i];
      Interval sum = exactly(frame.sum.value());
      if (frame.stage != Stage::between) sum = sum + bounds * rest_of_branch(task, i);
      if (frame.stage != Stage::second) sum = sum + of_second_branch(task, i);
      bounds = std::move(sum);
    }
    return bounds;
  }

 private:
  Interval of_part(const CountTask& task, const Part& part) const {
    return bounds_from_clauses(instance_.problem_of(task.component(part)));
  }

  /// Without the frames above.
  Interval rest_of_branch(const CountTask& task, std::size_t i) const {
    const std::size_t end = i + 1 < task.depth ? task.frames[i + 1].pending_size : task.pending.size();
    std::vector<Integer> lowers;
    std::vector<Integer> uppers;
    bool any_negative = false;
    for (std::size_t next = task.frames[i].pending_size; next < end; ++next) {
      Interval bounds = of_part(task, task.pending[next]);
      any_negative = any_negative || bounds.lower < 0;
      lowers.push_back(std::move(bounds.lower));
      uppers.push_back(std::move(bounds.upper));
    }
    const Integer upper = product(std::move(uppers));
    return Interval{any_negative ? -upper : product(std::move(lowers)), upper} *
           exactly(task.frames[i].product.value());
  }

  Interval of_second_branch(const CountTask& task, std::size_t i) const {
    const auto& frame = task.frames[i];
    if (frame.helper != nullptr) return bounds_.at(frame.helper);
    if (task.is_whole && i == 0) return of_part(task, frame.part);
    Problem branch = instance_.problem_of(task.component(frame.part), frame.second_literal);
    tidy(branch, Budget({.memory = 0, .threads = 1}));
    return bounds_from_clauses(branch);
  }

  const Instance& instance_;
  std::map<const CountTask*, Interval> bounds_;
};

}  // namespace

Interval operator*(const Interval& left, const Interval& right) {
  if (left.lower >= 0 && right.lower >= 0) return {left.lower * right.lower, left.upper * right.upper};
  const std::array<Integer, 4> corners{left.lower * right.lower, left.lower * right.upper,
                                       left.upper * right.lower, left.upper * right.upper};
  return {std::ranges::min(corners), std::ranges::max(corners)};
}

std::vector<Clause> disjoint_clauses(const Problem& problem) {
  constexpr std::size_t widths = 16;
  const auto by_width = Lists<Clause>::grouped(widths, [&](auto put) {
    for (const Clause clause : problem.formula.clauses) put(std::min(clause.size(), widths - 1), clause);
  });
  std::vector<bool> taken = problem.hidden;
  std::vector<Clause> chosen;
  for (const Clause clause : by_width.items()) {
    if (std::ranges::any_of(clause, [&](Literal literal) { return taken[index(literal.variable())]; }))
      continue;
    for (const Literal literal : clause) taken[index(literal.variable())] = true;
    chosen.push_back(clause);
  }
  return chosen;
}

std::size_t frames_to_read(const Instance& instance, std::size_t depth) {
  constexpr std::size_t most_frames = 64;
  constexpr std::size_t most_size = 2'000'000;
  return std::min({depth, most_frames, 1 + most_size / (1 + instance.problem.size())});
}

Interval bounds_from_clauses(const Problem& problem) {
  Interval bounds{0, upper_by_disjoint_clauses(problem)};
  if (std::ranges::any_of(problem.weights, [](const Integer& weight) { return weight < 0; })) {
    bounds.lower = -bounds.upper;
  } else if (problem.weights.empty() && std::ranges::find(problem.hidden, true) == problem.hidden.end()) {
    bounds.lower = lower_by_union(problem.formula);
  }
  return bounds * exactly(problem.scale);
}

Interval bounds_from_weights(Problem problem) {
  problem.formula.clauses = {};
  return bounds_from_clauses(problem) * Interval{0, 1};
}

template <Builder B>
Interval bounds_from_search(const Instance& instance, const std::list<Task<B>>& tasks) {
  TaskBounds<B> reader(instance);
  Interval bounds;
  for (const Task<B>& task : tasks | std::views::reverse) bounds = reader.read(task);
  return bounds * exactly(instance.problem.scale);
}

template Interval bounds_from_search(const Instance&, const std::list<Task<CountBuilder>>&);
template Interval bounds_from_search(const Instance&, const std::list<Task<ProofBuilder>>&);

}  // namespace bayesat::search
