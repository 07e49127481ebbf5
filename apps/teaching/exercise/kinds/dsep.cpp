// d-separation by its definition. From level 2 on a no needs an open path, and any open path will do.
#include <fmt/core.h>

#include "bayesat/teaching/exercise/kind.hpp"
#include "bayesat/teaching/exercise/valve_words.hpp"

namespace bayesat::teaching {
namespace {

using independence::JudgedPath;
using independence::Valve;

struct DsepInstance {
  Dag graph;
  independence::Triple triple;
  std::vector<JudgedPath> paths;
};

bool has_valve(const JudgedPath& path, bool (*is_such)(const Valve&)) {
  return std::ranges::any_of(path.valves, is_such);
}

/// Each level has a convergent valve. At level 3 a descendant opens one, on the only open path if there is
/// one.
bool suits_dsep_level(const std::vector<JudgedPath>& paths, unsigned level, bool separated) {
  const auto open = std::ranges::count_if(paths, &JudgedPath::is_open);
  const auto decides = [&](const JudgedPath& path) {
    if (level < 3) return has_valve(path, is_convergent);
    return has_valve(path, opened_by_descendant) && (separated || (path.is_open() && open == 1));
  };
  return paths.size() == by_level(level, 2U, 3U, 3U) && (open == 0) == separated &&
         std::ranges::any_of(paths, decides);
}

DsepInstance random_dsep_instance(Random& random, unsigned level, bool separated) {
  for (;;) {
    Dag graph(random_lettered_graph(random, by_level<GraphSize>(level, {5, 5}, {6, 7}, {8, 9})));
    for (std::uint32_t attempt = 0; attempt < graph.size(); ++attempt) {
      const independence::Triple triple = random_triple(random, graph, by_level(level, 1U, 2U, 2U));
      if (independence::separated(graph, triple) != separated) continue;
      std::vector<JudgedPath> paths = independence::valve_test(graph, triple).paths;
      if (suits_dsep_level(paths, level, separated)) return {std::move(graph), triple, std::move(paths)};
    }
  }
}

/// What a student overlooked who takes this open path for blocked.
Misconception why_open(const Dag& graph, const JudgedPath& path) {
  for (const Valve& valve : path.valves) {
    if (!opened_by_descendant(valve)) continue;
    return {"ignored-descendant",
            fmt::format("You ignored a descendant: the convergent valve {} is open, because {}.",
                        graph.name(valve.vertex), plain_text(reason(graph, valve))),
            {"yes"}};
  }
  if (has_valve(path, is_convergent)) {
    return {"convergent-like-others",
            "Giving a convergent valve's vertex opens the valve; it does not close it.",
            {"yes"}};
  }
  return {"missed-path",
          "Every path must be blocked, whichever way its edges point. One of them is not.",
          {"yes"}};
}

/// What a student overlooked who takes this blocked path for open.
Misconception why_blocked(const Dag& graph, const JudgedPath& path, const std::string& answer) {
  const Valve& valve = *std::ranges::find_if(path.valves, &Valve::closed);
  return {is_convergent(valve) ? "convergent-like-others" : "missed-closed-valve",
          fmt::format("The path {} is blocked: its {} valve {} is closed, because {}.",
                      path_text(graph, path.path), name(valve.kind), graph.name(valve.vertex),
                      plain_text(reason(graph, valve))),
          {answer}};
}

Key dsep_key(const DsepInstance& instance, bool wants_path) {
  const auto& [graph, triple, paths] = instance;
  Key key{.form = wants_path ? Form::path : Form::verdict,
          .names = graph.names(),
          .otherwise = fmt::format("This is no path between {} and {} along the graph's edges.",
                                   list_text(graph, triple.x), list_text(graph, triple.y))};
  for (const JudgedPath& path : paths) {
    const std::string answer = wants_path ? "no, " + path_text(graph, path.path) : "no";
    if (path.is_open() && (wants_path || key.right.empty())) key.right.push_back(answer);
    if (!path.is_open() && wants_path) key.misconceptions.push_back(why_blocked(graph, path, answer));
  }
  if (key.right.empty()) {
    key.right = {"yes"};
    const auto closed_valves = [](const JudgedPath& path) {
      return std::ranges::count_if(path.valves,
                                   [](const Valve& valve) { return valve.closed && !is_convergent(valve); });
    };
    // The path that most looks open is the one that convergent valves alone block.
    Misconception bare = why_blocked(graph, *std::ranges::min_element(paths, {}, closed_valves), "no");
    bare.feedback = "No path is open. " + bare.feedback;
    key.misconceptions.push_back(std::move(bare));
  } else {
    key.misconceptions.push_back(why_open(graph, *std::ranges::find_if(paths, &JudgedPath::is_open)));
    key.misconceptions.push_back({"incomplete", "The verdict is right. Give an open path too.", {"no"}});
  }
  return key;
}

Document dsep_solution(const DsepInstance& instance) {
  const auto& [graph, triple, paths] = instance;
  Document solution;
  for (const JudgedPath& path : paths) {
    solution.emplace_back(Paragraph{fmt::format("The path {} is {}.", as_math(path_text(graph, path.path)),
                                                path.is_open() ? "open" : "blocked")});
    solution.emplace_back(valves_grid(graph, path, true));
  }
  const bool separated = std::ranges::none_of(paths, &JudgedPath::is_open);
  solution.emplace_back(
      Paragraph{separated ? fmt::format("There is no other path, so {} holds.", dsep_text(graph, triple))
                          : fmt::format("One open path is enough: {} fails.", dsep_text(graph, triple))});
  return solution;
}

}  // namespace

Exercise dsep_exercise(Random& random, unsigned level) {
  const bool separated = random.coin(), wants_path = level > 1;
  const DsepInstance instance = random_dsep_instance(random, level, separated);
  const auto& [graph, triple, paths] = instance;
  return {triple_model(graph, triple),
          {Paragraph{fmt::format("Does {} hold: are {} and {} d-separated by {}?{}", dsep_text(graph, triple),
                                 named_in_words(graph, triple.x), named_in_words(graph, triple.y),
                                 as_math(set_text(graph, triple.given)),
                                 wants_path ? " If not, give a path without a closed valve." : "")},
           figure_of(graph, triple)},
          wants_path ? "Answer `yes`, or `no` and the path, as in `no, P - Q - R`." : "Answer `yes` or `no`.",
          Answers{dsep_key(instance, wants_path),
                  {fmt::format(
                       "Ignoring the arrows' directions, there are {} paths. Does each have a closed valve?",
                       paths.size()),
                   valve_rule},
                  dsep_solution(instance)}};
}

}  // namespace bayesat::teaching
