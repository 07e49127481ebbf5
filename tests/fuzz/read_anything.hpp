// What both fuzzers do with some bytes: hand them to every parser, each of which must either refuse them or
// return a sound model that survives being written and read again.
#pragma once

#include <stdexcept>

#include "bayesat/formats/cases.hpp"
#include "bayesat/formats/compression.hpp"
#include "bayesat/formats/dimacs.hpp"
#include "bayesat/formats/network_file.hpp"
#include "bayesat/number/decimal.hpp"

namespace bayesat::fuzz {

inline void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

/// Nothing if the input is refused.
template <class Read>
auto attempt(Read read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const InputError&) {
    return std::nullopt;
  } catch (const Stopped&) {
    return std::nullopt;
  }
}

inline void check_formula(const CountingProblem& problem) {
  for (const Literal literal : problem.formula.clauses.items()) {
    require(index(literal.variable()) < problem.formula.variables, "a literal is out of range");
  }
  const CountingProblem back =
      read_dimacs({"back", written_text([&](Output& output) { write_dimacs(output, problem); })}).problem;
  require(back.formula == problem.formula && back.shown == problem.shown, "the formula changed");
}

inline void check_network(const NetworkFile& file, FileKind kind) {
  const Network& network = file.network;
  require(parents_first(network).size() == network.size(), "a cycle got through");
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    std::vector<State> last_row;
    for (const Vertex parent : network.nodes[i].parents)
      last_row.push_back(State{network[parent].state_count() - 1});
    const Rational entry = network.probability(Vertex{i}, State{0}, last_row);
    require(entry >= 0 && entry <= 1, "an entry is no probability");
  }
  const NetworkFile back =
      read_network({"back", written_text([&](Output& output) { write_network(output, kind, file); })});
  require(back.variables().size() == file.variables().size(), "the variables changed");
}

/// Whether the bytes held a model. Any exception is a fault.
inline bool read_anything(std::string_view bytes) {
  static const NetworkFile known = read_network({"known", "MARKOV 3 3 2 2 0"});
  static const Budget limits({.memory = 4 << 20});
  const Budget budget = limits.part({.seconds = 0.2});
  Input input{"fuzz", std::string(bytes)};
  if (const auto compression = compression_of_content(bytes)) {
    input.text = attempt([&] { return decompressed(input, *compression, budget); }).value_or("");
  }
  attempt([&] { return parse_rational(input.text); });
  attempt([&] { return read_uai_evidence(input, known); });
  attempt([&] { return read_cases(input, known.network, budget); });
  const auto formula = attempt([&] { return read_dimacs(input, {}, budget); });
  if (formula) check_formula(formula->problem);
  const auto network = attempt([&] { return read_network(input, budget); });
  constexpr FileKind kinds[] = {FileKind::bif, FileKind::xmlbif, FileKind::net, FileKind::xdsl,
                                FileKind::uai};
  if (network) check_network(*network, kinds[bytes.size() % std::size(kinds)]);
  return formula || network;
}

}  // namespace bayesat::fuzz
