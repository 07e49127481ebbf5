// The exercises on a small formula: its models, and Cooper's network for it.
#include <fmt/core.h>

#include <array>
#include <bit>
#include <cassert>
#include <set>

#include "bayesat/base/random.hpp"
#include "bayesat/enumerate/models.hpp"
#include "bayesat/formats/formulas/literal_weights.hpp"
#include "bayesat/reductions/cooper.hpp"
#include "bayesat/teaching/exercise/exercise.hpp"
#include "bayesat/teaching/exercise/graphs.hpp"
#include "bayesat/teaching/exercise/sheet.hpp"
#include "bayesat/teaching/explain/models.hpp"
#include "bayesat/teaching/grade/meaning.hpp"

namespace bayesat::teaching {
namespace {

struct FormulaSize {
  std::uint32_t variables;
  std::vector<std::size_t> widths;  ///< Of the clauses, which come in a random order.
};

/// Bit r is the output under the assignment that gives root i the value of bit i of r.
using TruthTable = std::uint32_t;

/// Whether a clause holds all of a shorter one. Each clause is sorted.
bool has_needless_clause(const Formula& formula) {
  for (const Clause clause : formula.clauses) {
    for (const Clause other : formula.clauses) {
      if (other.size() < clause.size() && std::ranges::includes(clause, other)) return true;
    }
  }
  return false;
}

/// The clauses differ, and every variable occurs.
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

/// "$φ = (x1 ∨ ¬x2) ∧ ...$".
Display formula_display(const Formula& formula) {
  return {"$φ = " + formula_text(formula, {}) + "$"};
}

std::vector<std::string> variable_names(const Formula& formula) {
  std::vector<std::string> names(formula.variables);
  for (std::uint32_t i = 0; i < formula.variables; ++i) names[i] = Vocabulary().name(Variable{i});
  return names;
}

/// The number of variables, and the clauses in DIMACS numbering.
Json formula_model(const Formula& formula) {
  Json::Array clauses;
  for (const Clause clause : formula.clauses) {
    Json::Array literals;
    for (const Literal literal : clause) literals.emplace_back(dimacs_number(literal));
    clauses.emplace_back(std::move(literals));
  }
  return Json::Object{{"variables", formula.variables}, {"clauses", std::move(clauses)}};
}

/// With the textbook's chain of ANDs.
Network textbook_network(const Formula& formula, std::size_t widest_gate) {
  return reductions::cooper_network(formula, {.shape = reductions::Shape::chain, .widest_gate = widest_gate})
      .network;
}

/// "clause1 = x1 | !x2".
std::string definition(const Network& network, Vertex gate) {
  return as_typed(network[gate].name + " = " + gate_text(network, gate));
}

/// Of all the gates, separated by semicolons.
std::string definitions(const Network& network) {
  std::vector<std::string> lines;
  for (const Vertex vertex : all_vertices(network)) {
    if (gate_of(network[vertex]) != nullptr) lines.push_back(definition(network, vertex));
  }
  return joined(lines, "; ");
}

Grid definitions_grid(const Network& network) {
  Grid grid{{"vertex", "is true exactly when"}};
  for (const Vertex vertex : all_vertices(network)) {
    if (gate_of(network[vertex]) == nullptr) continue;
    grid.rows.push_back({as_math(network[vertex].name), as_math(gate_text(network, vertex))});
  }
  return grid;
}

/// For at most five roots, which come first, and gates that follow their parents. The last is the output.
TruthTable output_table(const Network& network) {
  constexpr TruthTable roots[] = {0xaaaaaaaa, 0xcccccccc, 0xf0f0f0f0, 0xff00ff00, 0xffff0000};
  std::vector<TruthTable> tables;
  for (const Node& node : network.nodes) {
    const Gate* gate = gate_of(node);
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

/// An OR becomes an AND, and an AND an OR.
void swap_connective(Network& network, Vertex gate) {
  Gate rule = *gate_of(network[gate]);
  rule.kind = rule.kind == Gate::Kind::any ? Gate::Kind::all : Gate::Kind::any;
  network.nodes[index(gate)].rule = share(std::move(rule));
}

long models_of(const Formula& formula) {
  return enumerate::count(formula, exercise_budget()).get_si();
}

Key majsat_key(const Formula& formula, long models) {
  const long all = 1L << formula.variables;
  const auto answer = [&](long count) { return fmt::format("{}, {}", yes_or_no(2 * count > all), count); };
  const bool majority = 2 * models > all, tie = 2 * models == all;
  long without_overlap = all;
  for (const Clause clause : formula.clauses) without_overlap -= all >> clause.size();
  return {.form = Form::number,
          .verdict_first = true,
          .right = {answer(models), fmt::format("{}/{}", answer(models), all)},
          .misconceptions =
              {{tie ? "or-equal" : "wrong-verdict",
                tie ? "The count is right, but exactly half is no majority: MAJSAT asks for >, not ≥."
                    : fmt::format("The count is right. Compare it with half of all {} assignments.", all),
                {fmt::format("{}, {}", yes_or_no(!majority), models)}},
               {"counted-twice",
                "An assignment that falsifies two clauses must be subtracted only once.",
                {answer(without_overlap)}},
               {"counted-failures",
                "You counted the assignments that falsify the formula.",
                {answer(all - models)}},
               {"incomplete", "Give the number of models too.", {"yes", "no"}}},
          .otherwise =
              "This is not the number of models. Remember the variables that a clause does not mention."};
}

Document majsat_solution(const Formula& formula) {
  const long all = 1L << formula.variables;
  Grid grid{{"clause", "falsified by", "of which new", "left"}};
  Formula so_far{formula.variables};
  long left = all;
  for (const Clause clause : formula.clauses) {
    so_far.clauses.add(clause);
    const long before = std::exchange(left, models_of(so_far));
    grid.rows.push_back({as_math(clause_text(clause)), std::to_string(all >> clause.size()),
                         std::to_string(before - left), std::to_string(left)});
  }
  return {Paragraph{fmt::format(
              "Start from all {} assignments, and strike out those that falsify each clause in turn.", all)},
          grid,
          Paragraph{fmt::format("So $φ$ has {} models of {}, which is {}.", left, all,
                                2 * left > all    ? "more than half: yes"
                                : 2 * left == all ? "exactly half, and so no majority"
                                                  : "less than half: no")}};
}

/// The network with the connective swapped at each gate of this kind, or at every gate.
Network with_swaps(Network network, std::optional<Gate::Kind> kind) {
  for (const Vertex vertex : all_vertices(network)) {
    const Gate* gate = gate_of(network[vertex]);
    if (gate != nullptr && gate->kind == kind.value_or(gate->kind)) swap_connective(network, vertex);
  }
  return network;
}

Network without_negations(Network network) {
  for (Node& node : network.nodes) {
    if (const Gate* gate = gate_of(node))
      node.rule = share(Gate{gate->kind, std::vector(gate->inputs.size(), true_state)});
  }
  return network;
}

std::vector<Misconception> cooper_misconceptions(const Formula& formula, const Network& network) {
  std::vector<Misconception> causes{
      {"swapped-connectives", "A clause is an OR of its literals, and the formula is an AND of its clauses."},
      {"dropped-negations", "A negative literal holds when its root is false: keep the negations."},
      {"missed-clause", "One clause does not reach the output."}};
  std::set<TruthTable> taken{output_table(network)};
  const auto add = [&](Misconception& cause, const Network& wrong) {
    if (taken.insert(output_table(wrong)).second) cause.answers.push_back(definitions(wrong));
  };
  add(causes[0], with_swaps(network, std::nullopt));
  for (const Gate::Kind kind : {Gate::Kind::any, Gate::Kind::all}) add(causes[0], with_swaps(network, kind));
  add(causes[1], without_negations(network));
  for (std::size_t left_out = 0; left_out < formula.clauses.size(); ++left_out) {
    Formula rest{formula.variables};
    for (std::size_t i = 0; i < formula.clauses.size(); ++i) {
      if (i != left_out) rest.clauses.add(formula.clauses[i]);
    }
    add(causes[2], textbook_network(rest, 2));
  }
  return causes;
}

struct Fault {
  Vertex vertex;
  std::string cause;
};

struct RepairInstance {
  Formula formula;
  Network right, faulty;
  std::vector<Fault> faults;
  Key key;
};

/// Level 1 has the fault that is easiest to see.
Fault damage(Random& random, Network& network, Vertex vertex, unsigned level) {
  Node& node = network.nodes[index(vertex)];
  Gate gate = *gate_of(network[vertex]);
  const bool is_clause = gate.kind == Gate::Kind::any;
  if (level == 1 || (!is_clause && random.coin())) {
    swap_connective(network, vertex);
    return {vertex, is_clause ? "is an AND, but a clause is an OR" : "is an OR, but every clause must hold"};
  }
  const std::uint32_t input = random.below(static_cast<std::uint32_t>(gate.inputs.size()));
  const std::string parent = as_math(network[node.parents[input]].name);
  const bool flip = is_clause && random.coin();
  if (flip) {
    gate.inputs[input] = gate.inputs[input] == true_state ? false_state : true_state;
  } else {
    gate.inputs.erase(gate.inputs.begin() + input);
    node.parents.erase(node.parents.begin() + input);
  }
  node.rule = share(std::move(gate));
  return {vertex, flip ? "takes " + parent + " with the wrong sign" : "lacks the parent " + parent};
}

/// Nothing if the output hides a fault.
std::optional<RepairInstance> repair_attempt(Random& random, unsigned level) {
  RepairInstance instance{random_formula(
      random, by_level<FormulaSize>(level, {3, {2, 2, 2}}, {4, {2, 2, 3, 3}}, {5, {2, 3, 3, 3, 4}}))};
  auto& [formula, right, faulty, faults, key] = instance;
  faulty = right = textbook_network(formula, formula.variables);
  Vertices gates = shuffled_vertices(random, right.size());
  std::erase_if(gates, [&](Vertex vertex) { return gate_of(instance.right[vertex]) == nullptr; });
  std::vector<std::string> repairs;
  for (const Vertex vertex : sorted_part(gates, 0, level == 3 ? 2 : 1)) {
    faults.push_back(damage(random, faulty, vertex, level));
    repairs.push_back(definition(right, vertex));
  }
  key = {
      .form = Form::reduction,
      .names = variable_names(formula),
      .given = definitions(faulty),
      .right = {joined(repairs, "; ")},
      .misconceptions = {{"unchanged", "The output is as it was before your change.", {definitions(faulty)}}},
      .otherwise = "The output is still not the formula."};
  const TruthTable wanted = output_table(right);
  std::set<TruthTable> taken{output_table(faulty)};
  key.misconceptions.push_back({"incomplete", "You repaired one fault of two."});
  for (std::size_t i = 0; i < faults.size() && faults.size() > 1; ++i) {
    Network half_repaired = faulty;
    half_repaired.nodes[index(faults[i].vertex)] = right[faults[i].vertex];
    if (taken.insert(output_table(half_repaired)).second) key.misconceptions[1].answers.push_back(repairs[i]);
  }
  if (taken.contains(wanted)) return std::nullopt;
  return instance;
}

}  // namespace

/// Counting models by hand. Half of the formulas have a majority, a quarter tie, and a quarter fall short.
Exercise majsat_exercise(Random& random, unsigned level) {
  const int side = std::array{1, 1, 0, -1}[random.below(4U)];
  const auto size = by_level<FormulaSize>(level, {3, {2, 2, 3}}, {4, {2, 2, 3}}, {5, {2, 3, 3, 3}});
  Formula formula;
  long models = 0;
  do {
    formula = random_formula(random, size);
    models = models_of(formula);
  } while ((2 * models <=> 1L << size.variables) != (side <=> 0));
  return {
      formula_model(formula),
      {Paragraph{fmt::format(
           "Do more than half of the assignments to $x1, …, x{}$ satisfy this formula? How many do?",
           size.variables)},
       formula_display(formula)},
      "Answer `yes` or `no`, and then the number of models, as in `no, 1`.",
      Answers{majsat_key(formula, models),
              {"It is quicker to count the assignments that falsify some clause.",
               fmt::format(
                   "A clause of $k$ literals is false under one in $2^k$ of the {} assignments. Two clauses "
                   "can be false together unless one negates a literal of the other.",
                   1L << size.variables)},
              majsat_solution(formula)}};
}

/// Applying Cooper's reduction. Any network of ORs and ANDs whose output equals the formula counts.
Exercise cooper_exercise(Random& random, unsigned level) {
  const Formula formula = random_formula(
      random, by_level<FormulaSize>(level, {3, {2, 2, 2}}, {4, {2, 2, 3, 3}}, {5, {2, 3, 3, 4}}));
  const unsigned most_parents = level == 3 ? 2 : 0;
  const Network network = textbook_network(formula, level == 3 ? 2 : formula.variables);
  const Integer models = enumerate::count(formula, exercise_budget());
  Document solution{
      Paragraph{"Each clause becomes an OR of its literals, and a chain of ANDs gathers the clauses."},
      definitions_grid(network), Figure{gates_diagram(network)},
      Paragraph{
          fmt::format("Each assignment to the roots has probability $1/{0}$ and fixes every other vertex, so "
                      "$Pr(formula = true) = {1}/{0}$, the share of models. The STI question is whether this "
                      "exceeds $1/2$.",
                      1U << formula.variables, models.get_str())}};
  return {
      formula_model(formula).add("most_parents", most_parents == 0 ? Json() : Json(most_parents)),
      {Paragraph{"Reduce MAJSAT for this formula to STI by Cooper's construction."}, formula_display(formula),
       Paragraph{fmt::format(
           "The roots $x1, …, x{}$ are fair coins. Define the other vertices, each as one OR or one "
           "AND of its parents, which may be negated, so that the vertex `formula` is true "
           "exactly when $φ$ is.{}",
           formula.variables, most_parents == 0 ? "" : " No vertex may have more than two parents.")}},
      "Write the definitions as in `p = x1 | !x2; q = x2 | x3; formula = p & q`.",
      Answers{
          {.form = Form::reduction,
           .most_parents = most_parents,
           .names = variable_names(formula),
           .right = {definitions(network)},
           .misconceptions = cooper_misconceptions(formula, network),
           .otherwise = "Your output is not the formula."},
          {"Give each clause a vertex, whose parents are the clause's variables.",
           most_parents == 0 ? "The output is true when all the clauses' vertices are."
                             : "Split a wide gate: $a ∨ b ∨ c$ is $d ∨ c$, for a new vertex $d = a ∨ b$."},
          std::move(solution)}};
}

/// Cooper's network with one or two faulty vertices. Each fault changes the output, alone and with the other.
Exercise repair_exercise(Random& random, unsigned level) {
  std::optional<RepairInstance> instance;
  while (!instance) instance = repair_attempt(random, level);
  const auto& [formula, right, faulty, faults, key] = *instance;
  const int row = std::countr_zero(output_table(right) ^ output_table(faulty));
  const bool holds = (output_table(right) >> row & 1) != 0;
  const std::string counterexample = fmt::format("Under ${}$ the formula is {}, but the output is {}.",
                                                 assignment_text(key, row), holds, !holds);
  Document solution{Paragraph{counterexample}};
  for (const Fault& fault : faults) {
    solution.emplace_back(
        Paragraph{fmt::format("The vertex `{}` {}. It should be {}.", right[fault.vertex].name, fault.cause,
                              as_math(gate_text(right, fault.vertex)))});
  }
  return {
      formula_model(formula).add("definitions", key.given),
      {Paragraph{"A student has reduced MAJSAT for this formula to STI."}, formula_display(formula),
       Paragraph{fmt::format(
           "The roots $x1, …, x{}$ are fair coins, and the other vertices are defined below. The "
           "vertex `formula` should be true exactly when $φ$ is, but {}. Repair the network.",
           formula.variables, faults.size() == 1 ? "one definition is wrong" : "two definitions are wrong")},
       definitions_grid(faulty)},
      "Write the definitions that you change, each one OR or one AND, as in `p = x1 | !x2; q = p & r`.",
      Answers{key,
              {"Compare each clause with its vertex, sign by sign. Then check that every clause reaches the "
               "output through ANDs.",
               counterexample},
              std::move(solution)}};
}

}  // namespace bayesat::teaching
