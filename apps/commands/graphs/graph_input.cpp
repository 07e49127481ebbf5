#include "bayesat/commands/graphs/graph_input.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <unordered_map>

#include "bayesat/base/suggest.hpp"
#include "bayesat/commands/networks/network_input.hpp"
#include "bayesat/commands/programs/program_input.hpp"
#include "bayesat/formats/files/text.hpp"

namespace bayesat::commands {
namespace {

[[noreturn]] void refuse_name(const Dag& graph, std::string_view name) {
  throw InputError(
      fmt::format("the graph has no vertex {}{}", in_quotes(name), suggestion(name, graph.names())));
}

}  // namespace

GraphFile::GraphFile(const NetworkFile& file)
    : TypedGraph{Dag(file.network)}, undirected(file.undirected.has_value()) {
  if (!undirected) return;
  for (const Finding& finding : file.undirected->findings) selected.push_back(finding.vertex);
}

Source operand_input(Call& call, std::size_t position) {
  const std::string operand = call.operand(position);
  const bool typed = has_arrow(operand) || operand.find(';') != std::string::npos;
  if (typed && access(operand.c_str(), F_OK) != 0) return {{"the typed graph", operand}};
  return call.read_operand(position);
}

const GraphFile& load_graph(Call& call, std::size_t position) {
  const Source& input = call.keep(operand_input(call, position));
  refuse_story(call, input);
  if (input.text == call.operand(position) || is_typed_graph(input))
    return call.keep(GraphFile(read_typed_graph(input, call.budget())));
  return call.keep(GraphFile(load_network(call, input)));
}

Vertex vertex_named(const Dag& graph, std::string_view name) {
  const auto place = std::ranges::find(graph.names(), name);
  if (place == graph.names().end()) refuse_name(graph, name);
  return static_cast<Vertex>(place - graph.names().begin());
}

Vertices read_vertices(const Arguments& arguments, std::string_view option, const Dag& graph) {
  std::vector<std::string> names;
  std::unordered_map<std::string, std::optional<Vertex>> found;
  for (const std::string& name : arguments.names(option)) {
    if (found.emplace(name, std::nullopt).second) names.push_back(name);
  }
  for (const Vertex vertex : graph.vertices()) {
    if (const auto place = found.find(graph.name(vertex)); place != found.end()) place->second = vertex;
  }
  Vertices vertices;
  for (const std::string& name : names) {
    if (!found[name]) refuse_name(graph, name);
    vertices.push_back(*found[name]);
  }
  return vertices;
}

independence::Triple read_triple(const Arguments& arguments, const Dag& graph) {
  const auto read_side = [&](const Option& option) {
    arguments.require(option.name);
    Vertices side = read_vertices(arguments, option.name, graph);
    if (side.empty()) arguments.refuse("{} needs at least one vertex", arguments.spelling(option.name));
    return side;
  };
  return {read_side(x_option), read_vertices(arguments, given_option.name, graph), read_side(y_option)};
}

independence::Triple with_always_given(independence::Triple triple, const GraphFile& file) {
  const Marks given(file.graph, triple.given), in_x(file.graph, triple.x), in_y(file.graph, triple.y);
  for (const Vertex vertex : file.selected) {
    if (in_x[vertex] || in_y[vertex]) {
      throw InputError(fmt::format("{} is selected, and so always given; it cannot be in X or Y",
                                   in_quotes(file.graph.name(vertex))));
    }
    if (!given[vertex]) triple.given.push_back(vertex);
  }
  return triple;
}

std::string names_text(const Dag& graph, const Vertices& vertices) {
  std::string text;
  for (const Vertex vertex : vertices) text.append(text.empty() ? "" : ", ").append(graph.name(vertex));
  return vertices.empty() ? "none" : text;
}

}  // namespace bayesat::commands
