#include "bayesat/teaching/explain/separation.hpp"

#include <fmt/core.h>

#include "bayesat/independence/pruning.hpp"
#include "bayesat/teaching/notation.hpp"

namespace bayesat::teaching {
namespace {

using namespace independence;

constexpr std::size_t most_paths = 12;
constexpr std::size_t most_lines = 24;

std::string short_path_text(const Dag& graph, const Path& path) {
  if (path.size() <= most_lines + 2) return path_text(graph, path);
  return fmt::format("{} ... {} ({} vertices)", path_text(graph, std::span(path).first(most_lines)),
                     graph.name(path.back()), path.size());
}

std::string edges_text(const Dag& graph, const std::vector<Edge>& edges) {
  if (edges.size() > most_lines) return counted(edges.size(), "edge");
  std::vector<std::string> texts;
  texts.reserve(edges.size());
  for (const Edge& edge : edges) texts.push_back(path_text(graph, Path{edge.from, edge.to}));
  return texts.empty() ? "none" : joined(texts, ", ");
}

/// Such as "Alarm is convergent, and open: its descendant Call is given".
std::string valve_text(const Dag& graph, const Valve& valve) {
  std::string why =
      valve.kind == ValveKind::convergent ? "neither it nor any descendant is given" : "it is not given";
  if (valve.observed)
    why = valve.observed == valve.vertex ? "it is given"
                                         : "its descendant " + graph.name(*valve.observed) + " is given";
  return fmt::format("{} is {}, and {}: {}", graph.name(valve.vertex), name(valve.kind),
                     valve.closed ? "closed" : "open", why);
}

void add_path(Section& section, const Dag& graph, const JudgedPath& path) {
  section.say(
      fmt::format("{} is {}.", short_path_text(graph, path.path), path.is_open() ? "open" : "blocked"));
  if (path.valves.empty()) section.say("    It is one edge, and has no valve to close.");
  for (std::size_t i = 0; i < path.valves.size() && i < most_lines; ++i)
    section.say("    " + valve_text(graph, path.valves[i]) + ".");
  if (path.valves.size() > most_lines)
    section.say(fmt::format("    Its other {} are left out here.",
                            counted(path.valves.size() - most_lines, "valve")));
}

Section by_valves(const Dag& graph, const Triple& triple) {
  Section section{"By valves: every path between X and Y needs a closed valve"};
  const ValveTest test = valve_test(graph, triple, most_paths);
  const std::optional<Path> open = open_path(graph, triple);
  if (test.complete) {
    for (const JudgedPath& path : test.paths) add_path(section, graph, path);
    if (test.paths.empty()) section.say("No path joins X and Y.");
  } else {
    section.say("There are too many paths to go through, so a search follows only the open valves from X.");
    if (open) add_path(section, graph, judge_path(graph, *open, triple.given));
  }
  section.say(fmt::format("{} path is open, so {} {}.", open ? "A" : "No", triple_text("dsep", graph, triple),
                          open ? "fails" : "holds"));
  return section;
}

Section by_pruning(const Dag& graph, const Triple& triple) {
  Section section{"By the pruning test"};
  const PruningTest test = pruning_test(graph, triple);
  const auto& rounds = test.deleted_leaves;
  section.say("Delete the leaves outside X ∪ Y ∪ Z: " +
              (rounds.empty() ? "none" : list_text(graph, rounds.front())) + ".");
  std::size_t later = 0;
  for (std::size_t i = 1; i < rounds.size(); ++i) {
    if (i < most_paths) {
      section.say("Delete the leaves that this makes: " + list_text(graph, rounds[i]) + ".");
    } else {
      later += rounds[i].size();
    }
  }
  if (later > 0) section.say(fmt::format("Going on like this deletes {} more.", later));
  section.say("Delete the edges that leave Z: " + edges_text(graph, test.deleted_edges) + ".");
  section.say("The edges left: " + edges_text(graph, test.remaining_edges) + ".");
  section.say(test.connection ? short_path_text(graph, *test.connection) +
                                    " still joins X and Y, so they are not d-separated."
                              : "No path joins X and Y any more, so they are d-separated.");
  return section;
}

}  // namespace

std::string triple_text(std::string_view head, const Dag& graph, const Triple& triple) {
  return fmt::format("{}({}, {}, {})", head, set_text(graph, triple.x), set_text(graph, triple.given),
                     set_text(graph, triple.y));
}

Explanation explain_separation(const Dag& graph, const Triple& triple) {
  return {by_valves(graph, triple), by_pruning(graph, triple)};
}

}  // namespace bayesat::teaching
