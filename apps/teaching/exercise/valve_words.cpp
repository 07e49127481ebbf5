#include "bayesat/teaching/exercise/valve_words.hpp"

namespace bayesat::teaching {

bool opened_by_descendant(const independence::Valve& valve) {
  return valve.observed && *valve.observed != valve.vertex;
}

bool is_convergent(const independence::Valve& valve) {
  return valve.kind == independence::ValveKind::convergent;
}

std::string reason(const Dag& graph, const independence::Valve& valve) {
  const std::string vertex = as_math(graph.name(valve.vertex));
  if (opened_by_descendant(valve))
    return "its descendant " + as_math(graph.name(*valve.observed)) + " is given";
  if (valve.observed) return vertex + " is given";
  return is_convergent(valve) ? "neither " + vertex + " nor a descendant is given" : vertex + " is not given";
}

Grid valves_grid(const Dag& graph, const independence::JudgedPath& path, bool with_states) {
  Grid grid{{"valve", "type"}};
  if (with_states) grid.header.insert(grid.header.end(), {"state", "because"});
  for (std::size_t i = 0; i < path.valves.size(); ++i) {
    const independence::Valve& valve = path.valves[i];
    grid.rows.push_back(
        {as_math(path_text(graph, std::span(path.path).subspan(i, 3))), std::string(name(valve.kind))});
    if (!with_states) continue;
    grid.rows.back().insert(grid.rows.back().end(), {valve.closed ? "closed" : "open", reason(graph, valve)});
  }
  return grid;
}

}  // namespace bayesat::teaching
