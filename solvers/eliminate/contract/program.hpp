// A contraction as a value: a list of tables, each loaded from the subproblem or made from two earlier ones.
// Its time and memory are known before it runs, and it says nothing of number types.
//
// Every table lays out its axes in elimination order, the first to go outermost. So no table is ever
// transposed, and a step adds long contiguous runs.
#pragma once

#include "bayesat/eliminate/contract/subproblem.hpp"

namespace bayesat::eliminate {

using TableId = std::uint32_t;

struct Instruction {
  enum class Kind : std::uint8_t {
    clauses,    ///< 1 where all its edges' clauses hold, and 0 elsewhere.
    potential,  ///< Its one edge's entries.
    sum,        ///< a times b, summed over the axes that the result lacks.
    max,        ///< The same, maximised.
  };
  Kind kind;
  TableId a = absent;
  TableId b = absent;

  bool is_input() const { return a == absent; }
};

struct Program {
  std::vector<std::uint32_t> axis_of;    ///< By the subproblem's variable: its place in the order.
  std::vector<std::uint32_t> axis_size;  ///< By axis.
  std::vector<Instruction> instructions;
  Lists<std::uint32_t> scopes;  ///< By table: its axes, ascending.
  Lists<std::uint32_t> edges;   ///< By table: the edges of the subproblem that it loads.
  std::vector<double> entries;  ///< By table.
  std::vector<double> work;     ///< By table: its multiply-adds.
  std::vector<TableId> outputs;

  TableId add(Instruction instruction, std::span<const std::uint32_t> scope,
              std::span<const std::uint32_t> loaded = {});
  std::size_t size(TableId table) const { return static_cast<std::size_t>(entries[table]); }
};

enum class Role : std::uint8_t { summed, maximised, kept };

/// Bucket elimination along `sequence`, which ends with the kept variables. The one output is over those.
/// `roles` is by the subproblem's variable; empty means that all are summed.
Program compile(const Subproblem& subproblem, std::span<const std::uint32_t> sequence,
                std::span<const Role> roles = {});

/// Adds an output for each of `variables`: the first output's value with that variable held in each state.
/// It runs the steps of the given kind backwards, as reverse-mode differentiation does, so that all of them
/// together cost about two more passes.
void add_marginals(Program& program, std::span<const std::uint32_t> variables, Instruction::Kind kind);

}  // namespace bayesat::eliminate
