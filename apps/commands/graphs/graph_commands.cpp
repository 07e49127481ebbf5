// The questions that a graph answers without its numbers.
#include <fmt/core.h>

#include <algorithm>

#include "bayesat/commands/command.hpp"
#include "bayesat/commands/explain_option.hpp"
#include "bayesat/commands/graphs/graph_input.hpp"
#include "bayesat/independence/blanket.hpp"
#include "bayesat/independence/equivalence.hpp"
#include "bayesat/independence/separators.hpp"
#include "bayesat/teaching/explain/separation.hpp"
#include "bayesat/teaching/notation.hpp"

namespace bayesat::commands {
namespace {

using independence::Triple;
using teaching::names_json;

/// What the graph's own marks add to a question.
void add_roles(Rows& rows, const GraphFile& file) {
  const Dag& graph = file.graph;
  if (!file.undirected && !file.selected.empty())
    rows.emplace_back("Always given", names_text(graph, file.selected));
  if (!file.latent.empty()) {
    rows.emplace_back("Latent", names_text(graph, file.latent) +
                                    (file.common_causes.empty() ? "" : " (each <-> is a common cause U)"));
  }
}

/// dagitty's page takes adjusted vertices as given, and its R package does not. Without --given, the answer
/// must be the same either way.
void refuse_if_adjusting_matters(const Arguments& arguments, const GraphFile& file, Triple triple,
                                 bool separated) {
  if (file.adjusted.empty() || arguments.has(given_option.name)) return;
  const Marks in_x(file.graph, triple.x), in_y(file.graph, triple.y);
  for (const Vertex vertex : file.adjusted) {
    if (!in_x[vertex] && !in_y[vertex]) triple.given.push_back(vertex);
  }
  if (independence::separated(file.graph, triple) == separated) return;
  arguments.refuse(
      "the answer depends on whether the adjusted vertices ({}) are given; name them with --given, "
      "or write --given '' for none",
      names_text(file.graph, file.adjusted));
}

Report run_dsep(Call& call) {
  const GraphFile& file = load_graph(call);
  const Dag& graph = file.graph;
  const Triple typed = read_triple(call.arguments(), graph);
  const Triple triple = with_always_given(typed, file);
  auto path = independence::open_path(graph, triple);
  refuse_if_adjusting_matters(call.arguments(), file, triple, !path);
  Rows rows{{"Question", teaching::triple_text("dsep", graph, typed) + "?"}};
  add_roles(rows, file);
  rows.emplace_back("Answer",
                    path ? "no, not d-separated" : "yes, d-separated: every path has a closed valve");
  if (path) {
    rows.emplace_back("Open path", teaching::path_text(graph, *path));
    // A program gets only names that are in its own graph.
    std::erase_if(*path,
                  [&](Vertex vertex) { return std::ranges::binary_search(file.common_causes, vertex); });
  }
  const Json json =
      Json::Object{{"separated", !path}, {"open_path", path ? names_json(graph, *path) : Json()}};
  return explained(call, {aligned(rows), json}, [&] { return teaching::explain_separation(graph, triple); });
}

Report run_blanket(Call& call) {
  const GraphFile& file = load_graph(call);
  const Dag& graph = file.graph;
  const independence::Blanket blanket =
      independence::blanket(graph, vertex_named(graph, call.operand(1)), file.latent, file.selected);
  Rows rows{{"Markov blanket", names_text(graph, blanket.members())},
            {"Parents", names_text(graph, blanket.parents)},
            {"Children", names_text(graph, blanket.children)},
            {"Their other parents", names_text(graph, blanket.other_parents)}};
  if (!file.latent.empty())
    rows.emplace_back("Through latent vertices", names_text(graph, blanket.through_hidden));
  add_roles(rows, file);
  return {aligned(rows), Json::Object{{"blanket", names_json(graph, blanket.members())},
                                      {"parents", names_json(graph, blanket.parents)},
                                      {"children", names_json(graph, blanket.children)},
                                      {"other_parents", names_json(graph, blanket.other_parents)}}};
}

Report run_separators(Call& call) {
  const Arguments& arguments = call.arguments();
  const std::size_t most = arguments.whole("most", 1, 1'000'000).value_or(20);
  const GraphFile& file = load_graph(call);
  const Dag& graph = file.graph;
  const Triple triple = read_triple(arguments, graph);
  Vertices hidden = read_vertices(arguments, "hidden", graph);
  hidden.insert(hidden.end(), file.latent.begin(), file.latent.end());
  const independence::Separators found =
      independence::minimal_separators(graph, with_always_given(triple, file), most, hidden, call.budget());
  Json::Array sets;
  Rows rows{{"Between", teaching::set_text(graph, triple.x) + " and " + teaching::set_text(graph, triple.y)}};
  if (!triple.given.empty()) rows.emplace_back("Together with", teaching::set_text(graph, triple.given));
  add_roles(rows, file);
  for (const Vertices& set : found.sets) {
    rows.emplace_back(sets.empty() ? "Minimal separators" : "",
                      set.empty() ? "{}: they are d-separated already" : "{" + names_text(graph, set) + "}");
    sets.push_back(names_json(graph, set));
  }
  if (sets.empty())
    rows.emplace_back("Minimal separators", "none: whatever may be given, some path stays open");
  if (!found.complete) rows.emplace_back("", "and more; --most N lists N of them");
  return {aligned(rows), Json::Object{{"separators", sets}, {"complete", found.complete}}};
}

Report run_equivalent(Call& call) {
  const GraphFile& first = load_graph(call, 0);
  const GraphFile& second = load_graph(call, 1);
  for (const GraphFile* file : {&first, &second}) {
    if (file->undirected && !file->selected.empty())
      throw InputError("I-equivalence is about directed graphs, and a MARKOV file is undirected");
    if (!file->latent.empty() || !file->selected.empty()) {
      throw InputError(
          "I-equivalence is decided for graphs without latent vertices, selected vertices and "
          "bidirected edges (<->), and one of these has some");
    }
  }
  const Dag& graph = first.graph;
  const auto difference = independence::difference(graph, second.graph);
  if (!difference) {
    return {aligned({{"Answer",
                      "yes, I-equivalent: the graphs have the same skeleton and the same v-structures"}}),
            Json::Object{{"equivalent", true}, {"witness", nullptr}}};
  }
  const auto& [in_first, feature, witness] = *difference;
  const std::string_view has = in_first ? "first" : "second";
  const std::string_view lacks = in_first ? "second" : "first";
  const std::string what =
      feature.size() == 2
          ? fmt::format("an edge between {} and {}", graph.name(feature[0]), graph.name(feature[1]))
          : fmt::format("the v-structure {} -> {} <- {}", graph.name(feature[0]), graph.name(feature[1]),
                        graph.name(feature[2]));
  return {aligned({{"Answer", "no, not I-equivalent"},
                   {"Difference", fmt::format("only the {} graph has {}", has, what)},
                   {"Witness", fmt::format("{} holds only in the {}",
                                           teaching::triple_text("dsep", graph, witness), lacks)}}),
          Json::Object{{"equivalent", false},
                       {"witness", Json::Object{{"x", names_json(graph, witness.x)},
                                                {"y", names_json(graph, witness.y)},
                                                {"given", names_json(graph, witness.given)},
                                                {"separated_in", lacks}}}}};
}

}  // namespace

Command dsep_command() {
  return {.name = "dsep",
          .operands = "GRAPH",
          .summary = "Decide d-separation, with an open path if there is one",
          .description =
              "Decides dsep(X, Z, Y): whether every path between X and Y has a closed valve, given Z. "
              "GRAPH is a network, or a typed graph such as 'A -> B <- C', in a file or in quotes.",
          .options = {x_option, y_option, given_option, explain_option},
          .examples = {"alarm.bif --x Radio --y Burglary --given Earthquake,Call",
                       "'A -> B <- C; B -> D' --x A --y C --given D --explain"},
          .run = run_dsep,
          .keys = {{"separated open_path"}}};
}

Command blanket_command() {
  return {.name = "blanket",
          .operands = "GRAPH VERTEX",
          .summary = "List a vertex's Markov blanket",
          .description =
              "Lists the vertex's parents, its children and their other parents. GRAPH is a network or a "
              "typed graph.",
          .examples = {"alarm.bif Earthquake", "'A -> B <- C' A"},
          .run = run_blanket,
          .keys = {{"blanket parents children other_parents"}}};
}

Command separators_command() {
  return {
      .name = "separators",
      .operands = "GRAPH",
      .summary = "List the minimal sets that d-separate X from Y",
      .description =
          "Lists the sets that d-separate X from Y, together with what is given already, and of which no "
          "proper subset does. The one nearest to X comes first. GRAPH is a network or a typed graph.",
      .options = {x_option,
                  y_option,
                  given_option,
                  {"hidden", "G,H", "Vertices that cannot be observed, and so are in no separator", 0, true},
                  {"most", "N", "List at most N sets (default: 20)"}},
      .examples = {"alarm.bif --x Radio --y Call"},
      .run = run_separators,
      .keys = {{"separators complete"}}};
}

Command equivalent_command() {
  return {.name = "equivalent",
          .operands = "GRAPH GRAPH",
          .summary = "Decide whether two graphs are I-equivalent",
          .description =
              "Decides whether two graphs on the same vertices have the same d-separations, and if not, "
              "names one that only one of them has. Each is a network or a typed graph.",
          .examples = {"'A -> B -> C' 'A <- B -> C'"},
          .run = run_equivalent,
          .keys = {{"equivalent witness"}}};
}

}  // namespace bayesat::commands
