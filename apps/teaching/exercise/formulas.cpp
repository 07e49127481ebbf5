#include "bayesat/teaching/exercise/formulas.hpp"

#include <cassert>
#include <set>

#include "bayesat/teaching/exercise/graphs.hpp"

namespace bayesat::teaching {
namespace {

/// Whether a clause holds all of a shorter one. Each clause is sorted.
bool has_needless_clause(const Formula& formula) {
  for (const Clause clause : formula.clauses) {
    for (const Clause other : formula.clauses) {
      if (other.size() < clause.size() && std::ranges::includes(clause, other)) return true;
    }
  }
  return false;
}

}  // namespace

Formula random_formula(Random& random, FormulaSize size) {
  random.shuffle(size.widths);
  for (;;) {
    Formula formula{size.variables};
    std::set<std::vector<Literal>> clauses;
    std::set<Vertex> used;
    for (const std::size_t width : size.widths) {
      std::vector<Literal> clause;
      for (const Vertex root : sorted_part(shuffled_vertices(random, size.variables), 0, width)) {
        clause.emplace_back(Variable{index(root)}, random.coin());
        used.insert(root);
      }
      formula.clauses.add(clause);
      clauses.insert(std::move(clause));
    }
    if (clauses.size() < size.widths.size() || used.size() < size.variables) continue;
    // Three variables leave too few formulas without such a clause.
    if (size.variables <= 3 || !has_needless_clause(formula)) return formula;
  }
}

Display formula_display(const Formula& formula) {
  std::vector<std::string> clauses;
  for (const Clause clause : formula.clauses) clauses.push_back(clause_text(clause));
  return {"$φ = " + joined(clauses, " ∧ ") + "$"};
}

std::vector<std::string> variable_names(const Formula& formula) {
  std::vector<std::string> names(formula.variables);
  for (std::uint32_t i = 0; i < formula.variables; ++i) names[i] = Vocabulary().name(Variable{i});
  return names;
}

Json formula_model(const Formula& formula) {
  Json::Array clauses;
  for (const Clause clause : formula.clauses) {
    Json::Array literals;
    for (const Literal literal : clause) {
      literals.emplace_back((std::int64_t{index(literal.variable())} + 1) * (literal.is_positive() ? 1 : -1));
    }
    clauses.emplace_back(std::move(literals));
  }
  return Json::Object{{"variables", formula.variables}, {"clauses", std::move(clauses)}};
}

Network textbook_network(const Formula& formula, std::size_t widest_gate) {
  return reductions::cooper_network(formula, {.shape = reductions::Shape::chain, .widest_gate = widest_gate})
      .network;
}

std::string definition(const Network& network, Vertex gate) {
  return as_typed(network[gate].name + " = " + gate_text(network, gate));
}

std::string definitions(const Network& network) {
  std::vector<std::string> lines;
  for (const Vertex vertex : all_vertices(network)) {
    if (gate_at(network, vertex) != nullptr) lines.push_back(definition(network, vertex));
  }
  return joined(lines, "; ");
}

Grid definitions_grid(const Network& network) {
  Grid grid{{"vertex", "is true exactly when"}};
  for (const Vertex vertex : all_vertices(network)) {
    if (gate_at(network, vertex) == nullptr) continue;
    grid.rows.push_back({as_math(network[vertex].name), as_math(gate_text(network, vertex))});
  }
  return grid;
}

const Gate* gate_at(const Network& network, Vertex vertex) {
  return std::get_if<Gate>(network[vertex].rule.get());
}

TruthTable output_table(const Network& network) {
  constexpr TruthTable roots[] = {0xaaaaaaaa, 0xcccccccc, 0xf0f0f0f0, 0xff00ff00, 0xffff0000};
  std::vector<TruthTable> tables;
  for (const Node& node : network.nodes) {
    const Gate* gate = std::get_if<Gate>(node.rule.get());
    assert(gate != nullptr || tables.size() < std::size(roots));
    TruthTable table = gate == nullptr ? roots[tables.size()] : gate->kind == Gate::Kind::all ? ~0U : 0;
    for (std::size_t i = 0; i < node.parents.size(); ++i) {
      const TruthTable input = tables.at(index(node.parents[i])) ^ (gate->inputs[i] == true_state ? 0 : ~0U);
      table = gate->kind == Gate::Kind::all ? table & input : table | input;
    }
    tables.push_back(table);
  }
  return tables.back();
}

void swap_connective(Network& network, Vertex gate) {
  Gate rule = *gate_at(network, gate);
  rule.kind = rule.kind == Gate::Kind::any ? Gate::Kind::all : Gate::Kind::any;
  network.nodes[index(gate)].rule = share(std::move(rule));
}

}  // namespace bayesat::teaching
