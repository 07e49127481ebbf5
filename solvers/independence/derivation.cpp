#include "bayesat/independence/derivation.hpp"

#include <algorithm>
#include <array>

namespace bayesat::independence {
namespace {

using enum Axiom;

bool within(VariableSet part, VariableSet whole) {
  return (part & ~whole) == 0;
}

bool follows(const Statement& result, Axiom axiom, std::span<const Statement> from) {
  if (from.empty()) return axiom == triviality && result.y == 0;
  const Statement& first = from[0];
  if (from.size() == 2) {
    const Statement& second = from[1];
    return axiom == contraction && second.x == first.x && second.given == (first.given | first.y) &&
           result == Statement{first.x, first.given, first.y | second.y};
  }
  if (from.size() != 1) return false;
  if (axiom == symmetry) return result == Statement{first.y, first.given, first.x};
  if (result.x != first.x || !within(result.y, first.y)) return false;
  if (axiom == decomposition) return result.given == first.given;
  return axiom == weak_union && result.given == (first.given | (first.y & ~result.y));
}

}  // namespace

std::string_view name(Axiom axiom) {
  constexpr std::array names{"premise",    "symmetry",    "decomposition",
                             "weak union", "contraction", "triviality"};
  return names[static_cast<std::size_t>(axiom)];
}

std::size_t step_count(const Derivation& derivation) {
  return derivation.size() - static_cast<std::size_t>(std::ranges::count(derivation, premise, &Line::axiom));
}

std::optional<std::size_t> first_flaw(std::span<const Statement> premises, const Statement& goal,
                                      const Derivation& derivation) {
  for (std::size_t at = 0; at < derivation.size(); ++at) {
    const Line& line = derivation[at];
    std::vector<Statement> from;
    for (const std::size_t earlier : line.from) {
      if (earlier >= at) return at;
      from.push_back(derivation[earlier].statement);
    }
    const bool holds = line.axiom == premise ? std::ranges::count(premises, line.statement) > 0
                                             : follows(line.statement, line.axiom, from);
    if (!holds) return at;
  }
  if (std::ranges::count(derivation, goal, &Line::statement) == 0) return derivation.size();
  return std::nullopt;
}

std::optional<Line> justify(std::span<const Statement> known, const Statement& statement,
                            std::optional<Axiom> axiom) {
  const auto allowed = [&](Axiom candidate) { return axiom.value_or(candidate) == candidate; };
  if (allowed(triviality) && follows(statement, triviality, {})) return Line{statement, triviality, {}};
  for (const Axiom unary : {symmetry, decomposition, weak_union}) {
    for (std::size_t i = 0; allowed(unary) && i < known.size(); ++i) {
      if (follows(statement, unary, known.subspan(i, 1))) return Line{statement, unary, {i}};
    }
  }
  for (std::size_t i = 0; allowed(contraction) && i < known.size(); ++i) {
    if (known[i].x != statement.x || known[i].given != statement.given) continue;
    for (std::size_t j = 0; j < known.size(); ++j) {
      if (follows(statement, contraction, std::array{known[i], known[j]}))
        return Line{statement, contraction, {i, j}};
    }
  }
  return std::nullopt;
}

}  // namespace bayesat::independence
