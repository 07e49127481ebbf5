#include "bayesat/eliminate/working.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "bayesat/eliminate/contract/loops.hpp"
#include "bayesat/eliminate/contract/planner.hpp"
#include "bayesat/eliminate/model/prepare.hpp"

namespace bayesat::eliminate {
namespace {

Rational entry_of(const Table& table, std::uint32_t cell) {
  return table.probability(cell / table.states, cell % table.states);
}

class Recorder {
 public:
  Recorder(const Network& network, const Model& model, const Budget& budget)
      : model_(model), budget_(budget), subproblem_(SubproblemBuilder(model).whole()) {
    for (const Vertex vertex : all_vertices(network)) {
      const auto [place, fresh] = owners_.emplace(std::get_if<Table>(network[vertex].rule.get()), vertex);
      if (!fresh) place->second.reset();
    }
  }

  void record(Working& working, std::size_t most_entries) const {
    for (const auto labels : model_.labels) working.states.emplace_back(labels.begin(), labels.end());
    for (const Var gate : model_.merged_gates) working.states[gate].clear();
    for (const Constant& constant : model_.constants)
      working.constants.push_back(
          {entry_of(*constant.table, constant.cell), constant.power, owner(constant.table)});
    working.scale = model_.scale;

    const Context context({}, budget_);
    const PricedPlan priced =
        make_plan(subproblem_, {}, Approximate::rates(subproblem_), first_effort(subproblem_), context);
    for (const std::uint32_t variable : priced.order.sequence)
      working.order.push_back(subproblem_.variables[variable]);
    working.width = priced.order.width;
    working.log2_largest_table = priced.order.log2_largest;
    if (!priced.plan) return;
    const Program& program = priced.plan->program;
    if (std::accumulate(program.entries.begin(), program.entries.end(), 0.0) >
        static_cast<double>(most_entries))
      return;
    contract(program, working);
    const Rational& sum = working.factors.back().entries.front();
    working.probability = exact_constant(model_, sum.get_num(), {sum.get_den()});
  }

 private:
  std::optional<Vertex> owner(const Table* table) const {
    const auto place = owners_.find(table);
    return place == owners_.end() ? std::nullopt : place->second;
  }

  void contract(const Program& program, Working& working) const {
    std::vector<TableId> all(program.outputs.front() + std::size_t{1});
    std::iota(all.begin(), all.end(), 0);
    const auto load = [&](TableId table) {
      return load_input<Rational>(subproblem_, program, table, [&](Source source) {
        const Potential& potential = model_.potentials[source.potential];
        return entry_of(*potential.table, potential.cells[source.offset]);
      });
    };
    Tables<Rational> tables = contract_plainly<Rational>(
        program, Scheduler(program).schedule(all), budget_, load,
        [](Rational& total, const Rational& a, const Rational& b, Instruction::Kind) {
          total += a * b;
          return std::size_t{100};
        });
    for (const TableId table : all) {
      Working::Factor factor;
      for (const std::uint32_t axis : program.scopes[table]) factor.scope.push_back(working.order[axis]);
      factor.entries = std::move(tables[table]);
      describe(program, table, working, factor);
      working.factors.push_back(std::move(factor));
    }
  }

  void describe(const Program& program, TableId table, const Working& working,
                Working::Factor& factor) const {
    const Instruction& instruction = program.instructions[table];
    if (!instruction.is_input()) {
      factor.product_of = {instruction.a, instruction.b};
      std::vector<std::uint32_t> both;
      std::ranges::set_union(program.scopes[instruction.a], program.scopes[instruction.b],
                             std::back_inserter(both));
      for (const std::uint32_t axis : both) {
        if (!std::ranges::binary_search(program.scopes[table], axis))
          factor.summed_out.push_back(working.order[axis]);
      }
      return;
    }
    factor.logical = instruction.kind == Instruction::Kind::clauses;
    for (const std::uint32_t edge : program.edges[table]) {
      if (!factor.logical) {
        factor.of = owner(model_.potentials[subproblem_.sources[edge].potential].table);
        continue;
      }
      Findings& clause = factor.clauses.emplace_back();
      for (std::size_t i = 0; i < subproblem_.graph.edges[edge].size(); ++i) {
        const Var variable = subproblem_.variables[subproblem_.graph.edges[edge][i]];
        clause.push_back(
            {Vertex{variable}, State{model_.labels[variable][1 - subproblem_.details[edge][i]]}});
      }
    }
  }

  const Model& model_;
  const Budget& budget_;
  Subproblem subproblem_;
  std::unordered_map<const Table*, std::optional<Vertex>> owners_;
};

}  // namespace

Working working(const Network& network, const Evidence& evidence, std::size_t most_entries,
                const Budget& budget) {
  Working result;
  const std::vector<bool> relevant = relevant_vertices(network, evidence, {});
  result.barren = all_vertices(network);
  std::erase_if(result.barren, [&](Vertex vertex) { return relevant[index(vertex)]; });
  const Model model = lower(network, evidence, {}, budget);
  result.impossible = model.impossible();
  if (result.impossible) {
    result.probability = 0;
  } else {
    Recorder(network, model, budget).record(result, most_entries);
  }
  return result;
}

}  // namespace bayesat::eliminate
