// UAI. Notes go last, where solvers that know no comments have stopped reading.
#include <algorithm>

#include "bayesat/formats/networks/family.hpp"
#include "bayesat/formats/networks/writing/portable.hpp"
#include "bayesat/formats/networks/writing/rows.hpp"
#include "bayesat/number/decimal.hpp"

namespace bayesat::writing {
namespace {

constexpr Dialect uai{FileKind::uai, nullptr, nullptr};

void write_preamble(Output& output, std::string_view type, std::span<const Node> variables) {
  output << type << '\n' << variables.size() << '\n';
  for (const Node& node : variables)
    output << node.state_count() << (&node == &variables.back() ? '\n' : ' ');
}

void write_scope(Output& output, std::span<const Vertex> parents, std::optional<Vertex> child = {}) {
  output << parents.size() + (child ? 1 : 0);
  for (const Vertex parent : parents) output << ' ' << index(parent);
  if (child) output << ' ' << index(*child);
  output << '\n';
}

bool is_uniform_root(const Network& network, Vertex vertex) {
  const Node& node = network[vertex];
  const auto* const table = std::get_if<Table>(node.rule.get());
  if (table == nullptr || !node.parents.empty()) return false;
  for (std::size_t i = 1; i < table->states; ++i) {
    if (table->weights[i] != table->weights[0]) return false;
  }
  return true;
}

/// The text of each potential, if the file is just what reading a MARKOV file gives: uniform roots, then an
/// observed vertex for each potential, and a scale that leaves a power of ten to share out among them.
std::optional<std::vector<std::string>> potentials_of(const NetworkFile& file) {
  if (!file.undirected || file.question || file.auxiliary.empty()) return std::nullopt;
  const Network& network = file.network;
  const auto& [findings, scale] = *file.undirected;
  if (findings.size() != file.auxiliary.size() || findings.size() >= network.size()) return std::nullopt;
  const std::size_t variables = network.size() - findings.size();
  std::vector<Integer> sizes;
  for (std::uint32_t i = 0; i < variables; ++i) {
    if (!is_uniform_root(network, Vertex{i})) return std::nullopt;
    sizes.emplace_back(network.nodes[i].state_count());
  }
  const Rational rest = scale / product(std::move(sizes));
  const std::size_t tens = rest.get_num().get_str().size() - 1;
  if (rest != power_of_ten(tens)) return std::nullopt;

  std::vector<std::string> potentials;
  for (std::size_t i = 0; i < findings.size(); ++i) {
    const auto [vertex, state] = findings[i];
    const std::vector<Vertex>& scope = network[vertex].parents;
    const std::size_t rows = row_count(network, scope);
    if (index(vertex) != variables + i || vertex != file.auxiliary[i] || rows > max_table_entries ||
        std::ranges::any_of(scope, [&](Vertex parent) { return index(parent) >= variables; })) {
      return std::nullopt;
    }
    const Integer share = power_of_ten((tens + i) / findings.size());
    std::string& text = potentials.emplace_back(std::to_string(rows) + "\n");
    for (std::size_t row = 0; row < rows; ++row) {
      const auto entry =
          exact_decimal(share * network.probability(vertex, state, states_of_row(network, scope, row)));
      if (!entry) return std::nullopt;
      text.append(" ").append(*entry);
    }
  }
  return potentials;
}

void write_markov(Output& output, const Network& network, const std::vector<std::string>& potentials) {
  const std::span nodes(network.nodes);
  write_preamble(output, "MARKOV", nodes.first(nodes.size() - potentials.size()));
  output << potentials.size() << '\n';
  for (const Node& node : nodes.last(potentials.size())) write_scope(output, node.parents);
  for (const std::string& potential : potentials) output << '\n' << potential << '\n';
}

}  // namespace

Warnings write_uai(Output& output, const NetworkFile& file) {
  if (const auto potentials = potentials_of(file)) {
    write_markov(output, file.network, *potentials);
    return {};
  }
  const Portable portable(file, uai);
  const Network& network = portable.network();
  write_preamble(output, "BAYES", network.nodes);
  output << network.size() << '\n';
  for (std::uint32_t i = 0; i < network.size(); ++i) write_scope(output, network.nodes[i].parents, Vertex{i});
  TableWriter tables(network, fixed(" "), " ", fixed("\n"));
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    const Node& node = network.nodes[i];
    output << '\n' << row_count(network, node.parents) * node.state_count() << '\n';
    tables.write(output, Vertex{i});
  }
  portable.write_notes(output, "# ", "\n");
  return portable.notices();
}

}  // namespace bayesat::writing
