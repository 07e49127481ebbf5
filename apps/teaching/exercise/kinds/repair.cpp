// Cooper's network with one or two faulty vertices. Each fault changes the output, alone and with the other.
#include <fmt/core.h>

#include <bit>
#include <set>

#include "bayesat/teaching/exercise/formulas.hpp"
#include "bayesat/teaching/exercise/graphs.hpp"
#include "bayesat/teaching/exercise/kind.hpp"
#include "bayesat/teaching/grade/definitions.hpp"

namespace bayesat::teaching {
namespace {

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
  Gate gate = *gate_at(network, vertex);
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
  std::erase_if(gates, [&](Vertex vertex) { return gate_at(instance.right, vertex) == nullptr; });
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
               "output "
               "through ANDs.",
               counterexample},
              std::move(solution)}};
}

}  // namespace bayesat::teaching
