#include "bayesat/questions/count.hpp"

#include <fmt/core.h>

#include <array>
#include <string>

#include "bayesat/base/suggest.hpp"
#include "bayesat/enumerate/models.hpp"

namespace bayesat::questions {
namespace {

constexpr std::array<std::string_view, 4> engine_names{"auto", "search", "eliminate", "enumerate"};

search::Result by_enumeration(const CountingProblem& problem, const Budget& budget) {
  try {
    const enumerate::ModelCount found = enumerate::count(problem, budget);
    return {{found.count, found.count}, found.satisfiable};
  } catch (const Stopped& stopped) {
    return {search::trivial_bounds(problem), std::nullopt, stopped.reason()};
  }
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
  if (options.engine == CountEngine::eliminate) {
    throw Stopped(StopReason::declined, "eliminate does not take this problem");
  }
  if (options.engine == CountEngine::enumerate) return {by_enumeration(problem, budget), options.engine};
  return {search::count(problem, options.search, budget), CountEngine::search};
}

}  // namespace bayesat::questions
