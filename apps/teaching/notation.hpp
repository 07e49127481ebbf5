// The lecture's notation as plain text, for explanations and pictures alike.
#pragma once

#include <functional>
#include <string>

#include "bayesat/formats/files/text.hpp"
#include "bayesat/formats/json.hpp"
#include "bayesat/formula/circuit.hpp"
#include "bayesat/network/dag.hpp"
#include "bayesat/network/question.hpp"

namespace bayesat::teaching {

std::string joined(std::span<const std::string> items, std::string_view separator);

/// item(0), item(1), ... A long list ends in "and 7 more".
std::string listed(std::size_t count, std::string_view separator,
                   const std::function<std::string(std::size_t)>& item);

/// "1 vertex", "2 vertices". The plural defaults to an added s.
std::string counted(std::size_t count, std::string_view one, std::string_view many = {});

/// "A, B".
std::string list_text(const Dag& graph, std::span<const Vertex> vertices);
/// "{A, B}".
std::string set_text(const Dag& graph, std::span<const Vertex> vertices);
Json names_json(const Dag& graph, std::span<const Vertex> vertices);
/// "A -> B <- C".
std::string path_text(const Dag& graph, std::span<const Vertex> path);
/// "A=a, B=b".
std::string findings_text(const Network& network, const Findings& findings);

/// Null unless the vertex is a gate.
const Gate* gate_of(const Node& node);
/// Whether gate_text() shows this gate as an OR.
bool is_disjunction(const Network& network, Vertex gate);
/// When a gate is true: "x1 ∨ ¬x2". Other states than true and false are named: "yes iff lung=yes ∨ tub=yes".
std::string gate_text(const Network& network, Vertex gate);
/// "¬x2".
std::string literal_text(Literal literal, const Vocabulary& vocabulary = {});
/// "(x1 ∨ ¬x2)".
std::string clause_text(Clause clause, const Vocabulary& vocabulary = {});

/// A decimal if a short one is exact, and else the fraction.
std::string entry_text(const Rational& value);

}  // namespace bayesat::teaching
