// The valves of one path: their types, then their states, then with a descendant that opens one.
#include <fmt/core.h>

#include "bayesat/teaching/exercise/kind.hpp"
#include "bayesat/teaching/exercise/valve_words.hpp"

namespace bayesat::teaching {
namespace {

using independence::Valve;
using independence::ValveKind;

struct ValvesInstance {
  Dag graph;
  independence::Triple triple;
  independence::JudgedPath path;
};

bool suits_valves_level(const std::vector<Valve>& valves, unsigned level) {
  const auto is_divergent = [](const Valve& valve) { return valve.kind == ValveKind::divergent; };
  return valves.size() == by_level(level, 3U, 3U, 4U) && std::ranges::any_of(valves, is_convergent) &&
         std::ranges::any_of(valves, is_divergent) &&
         std::ranges::any_of(valves, opened_by_descendant) == (level == 3);
}

ValvesInstance random_valves_instance(Random& random, unsigned level) {
  for (;;) {
    Dag graph(random_lettered_graph(random, by_level<GraphSize>(level, {6, 7}, {6, 7}, {8, 9})));
    const independence::Triple triple = random_triple(random, graph, by_level(level, 0U, 2U, 2U));
    for (const independence::JudgedPath& path : independence::valve_test(graph, triple).paths) {
      if (suits_valves_level(path.valves, level)) return {std::move(graph), triple, path};
    }
  }
}

/// The answer of a student who sees each valve as `misread` leaves it.
template <class Misread>
std::string valves_answer(const ValvesInstance& instance, bool with_states, Misread misread) {
  std::vector<std::string> items;
  for (Valve valve : instance.path.valves) {
    misread(valve);
    items.push_back(fmt::format("{} {}{}", instance.graph.name(valve.vertex), name(valve.kind),
                                !with_states   ? ""
                                : valve.closed ? " closed"
                                               : " open"));
  }
  return joined(items, ", ");
}

Key valves_key(const ValvesInstance& instance, bool with_states) {
  const auto answer = [&](auto misread) { return valves_answer(instance, with_states, misread); };
  const auto swap_types = [](Valve& valve) {
    if (valve.kind != ValveKind::sequential)
      valve.kind = is_convergent(valve) ? ValveKind::divergent : ValveKind::convergent;
  };
  std::vector<std::string> names;
  names.reserve(instance.path.valves.size());
  for (const Valve& valve : instance.path.valves) names.push_back(instance.graph.name(valve.vertex));
  return {.form = Form::valves,
          .names = std::move(names),
          .right = {answer([](Valve&) {})},
          .misconceptions = {{"swapped-types",
                              "Both edges point into a convergent valve, and out of a divergent one.",
                              {answer(swap_types)}},
                             {"ignored-descendant",
                              "You ignored a descendant: a convergent valve is open when any descendant of "
                              "its vertex is given.",
                              {answer([](Valve& valve) {
                                valve.closed = valve.closed || opened_by_descendant(valve);
                              })}},
                             {"convergent-like-others",
                              "A convergent valve works the other way round: it is closed unless its vertex "
                              "or a descendant is given.",
                              {answer([](Valve& valve) { valve.closed = valve.observed == valve.vertex; })}},
                             {"incomplete",
                              "The types are right. Say of each valve, too, whether it is open or closed.",
                              {valves_answer(instance, false, [](Valve&) {})}}},
          .otherwise =
              "Not right. For each inner vertex, look only at the two edges of the path that meet there."};
}

}  // namespace

Exercise valves_exercise(Random& random, unsigned level) {
  const ValvesInstance instance = random_valves_instance(random, level);
  const auto& [graph, triple, path] = instance;
  const bool with_states = level > 1;
  std::string route = list_text(graph, path.path);
  replace_all(route, ", ", " – ");
  const std::string task =
      with_states ? fmt::format(
                        "The set {} is given. Is each of the path's valves sequential, divergent or "
                        "convergent, and is it open or closed?",
                        as_math(set_text(graph, triple.given)))
                  : "Is each of its valves sequential, divergent or convergent?";
  Document solution{
      Paragraph{fmt::format("With its arrows, the path is {}.", as_math(path_text(graph, path.path)))},
      valves_grid(graph, path, with_states)};
  if (with_states) {
    solution.emplace_back(Figure{path_diagram(graph, triple, path)});
    solution.emplace_back(Paragraph{path.is_open() ? "No valve is closed, so the path is open."
                                                   : "One closed valve is enough: the path is blocked."});
  }
  return {
      triple_model(graph, triple).add("path", names_json(graph, path.path)),
      {Paragraph{fmt::format("Consider the path ${}$ in this graph. {}", route, task)},
       figure_of(graph, triple)},
      with_states ? "Name each valve, as in `P divergent open, Q sequential closed`."
                  : "Name each valve, as in `P divergent, Q sequential`.",
      Answers{valves_key(instance, with_states),
              {"The valves are the path's inner vertices: sequential $→ v →$, divergent $← v →$ or "
               "convergent $→ v ←$.",
               with_states ? valve_rule : "Edges that are not on the path play no part in a valve's type."},
              std::move(solution)}};
}

}  // namespace bayesat::teaching
