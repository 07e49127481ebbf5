#include "bayesat/questions/count.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>

#include "bayesat/base/suggest.hpp"
#include "bayesat/eliminate/eliminate.hpp"
#include "bayesat/enumerate/models.hpp"
#include "bayesat/questions/cooper.hpp"
#include "bayesat/sat/sat.hpp"

namespace bayesat::questions {
namespace {

constexpr std::array<std::string_view, 4> engine_names{"auto", "search", "eliminate", "enumerate"};

/// What keeps Cooper's network from expressing the problem, if anything does.
std::optional<std::string_view> obstacle_to_network(const CountingProblem& problem) {
  if (problem.shown && problem.shown->size() < problem.formula.variables) return "a projection";
  const auto is_negative = [](const Rational& weight) { return weight < 0; };
  if (problem.weights && std::ranges::any_of(*problem.weights, is_negative)) return "negative weights";
  return std::nullopt;
}

reductions::CooperNetwork network_to_count(const CountingProblem& problem, const Budget& budget) {
  reductions::CooperOptions options{.widest_gate = problem.formula.variables + std::size_t{2}};
  if (problem.weights) options.weights = *problem.weights;
  return cooper_network(problem.formula, options, budget);
}

Rational count_through(const reductions::CooperNetwork& cooper, const Budget& budget) {
  return eliminate::probability(cooper.network, cooper.evidence(), {}, budget) * cooper.scale;
}

/// The search's delegate. A forecast can be wrong, so the attempt has a time limit of its own.
std::optional<Rational> eliminate_if_cheap(const CountingProblem& part, double seconds,
                                           const Budget& budget) {
  if (obstacle_to_network(part)) return std::nullopt;
  // The search keeps its cache meanwhile.
  const Budget attempt = budget.part({.seconds = 0.1 + 4 * seconds, .memory = budget.memory() / 3});
  try {
    const reductions::CooperNetwork cooper = network_to_count(part, attempt);
    if (eliminate::price(cooper.network, cooper.evidence(), attempt).exact_seconds > seconds)
      return std::nullopt;
    return count_through(cooper, attempt);
  } catch (const Stopped&) {
    budget.check();
    return std::nullopt;
  }
}

CountAnswer count_by_search(const CountingProblem& problem, const CountOptions& options,
                            const Budget& budget) {
  search::Options search_options = options.search;
  if (options.engine == CountEngine::automatic) search_options.delegate = eliminate_if_cheap;
  CountAnswer answer{search::count(problem, search_options, budget), CountEngine::search};
  if (answer.statistics.delegated > 0) answer.engine = CountEngine::automatic;
  return answer;
}

search::Result count_by_elimination(const CountingProblem& problem, const Budget& budget) {
  const Rational count = count_through(network_to_count(problem, budget), budget);
  return {{count, count}, count != 0 || (problem.weights && sat::solve(problem.formula, budget))};
}

search::Result count_by_enumeration(const CountingProblem& problem, const Budget& budget) {
  const enumerate::ModelCount found = enumerate::count(problem, budget);
  return {{found.count, found.count}, found.satisfiable};
}

}  // namespace

std::string_view name(CountEngine engine) {
  return engine_names.at(index(engine));
}

CountEngine count_engine_named(std::string_view name) {
  const std::vector<std::string> known(engine_names.begin(), engine_names.end());
  for (std::size_t i = 0; i < known.size(); ++i) {
    if (known[i] == name) return static_cast<CountEngine>(i);
  }
  throw InputError(fmt::format("there is no engine '{}'{}", name, suggestion(name, known)));
}

CountAnswer count(const CountingProblem& problem, const CountOptions& options, const Budget& budget) {
  if (options.engine == CountEngine::automatic || options.engine == CountEngine::search) {
    return count_by_search(problem, options, budget);
  }
  const bool eliminates = options.engine == CountEngine::eliminate;
  if (const auto obstacle = obstacle_to_network(problem); eliminates && obstacle) {
    throw Stopped(StopReason::declined, fmt::format("eliminate cannot count with {}; search can", *obstacle));
  }
  try {
    return {(eliminates ? count_by_elimination : count_by_enumeration)(problem, budget), options.engine};
  } catch (const Stopped& stopped) {
    return {{search::trivial_bounds(problem), std::nullopt, stopped.reason()}, options.engine};
  }
}

}  // namespace bayesat::questions
