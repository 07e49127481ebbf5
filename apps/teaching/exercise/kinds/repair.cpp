// Cooper's network with one or two faulty vertices. Each fault changes the output, alone and with the other.
#include <fmt/core.h>

#include "bayesat/teaching/exercise/formulas.hpp"
#include "bayesat/teaching/exercise/graphs.hpp"
#include "bayesat/teaching/exercise/kind.hpp"
#include "bayesat/teaching/grade/definitions.hpp"
#include "bayesat/teaching/grade/meaning.hpp"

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

RepairInstance repair_attempt(Random& random, unsigned level) {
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
  if (repairs.size() > 1)
    key.misconceptions.push_back({"incomplete", "You repaired one fault of two.", repairs});
  return instance;
}

bool every_fault_shows(const Key& key) {
  const std::string wanted = meaning(key, key.right[0]);
  return std::ranges::all_of(key.misconceptions, [&](const Misconception& cause) {
    return std::ranges::none_of(cause.answers,
                                [&](const std::string& answer) { return meaning(key, answer) == wanted; });
  });
}

/// The first assignment on which the faulty network and the formula differ, and how.
std::string counterexample_text(const Key& key) {
  const std::string wanted = meaning(key, key.right[0]);
  const std::size_t row = first_difference(wanted, meaning(key, key.given));
  return fmt::format("Under ${}$ the formula is {}, but the output is {}.", assignment_text(key, row),
                     wanted[row] == '1', wanted[row] != '1');
}

}  // namespace

Exercise repair_exercise(Random& random, unsigned level) {
  RepairInstance instance;
  do {
    instance = repair_attempt(random, level);
  } while (!every_fault_shows(instance.key));
  const auto& [formula, right, faulty, faults, key] = instance;
  Document solution{Paragraph{counterexample_text(key)}};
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
               counterexample_text(key)},
              std::move(solution)}};
}

}  // namespace bayesat::teaching
