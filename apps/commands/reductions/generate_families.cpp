#include "bayesat/commands/reductions/generate_families.hpp"

#include <algorithm>
#include <array>

#include "bayesat/lecture/balanced_majsat.hpp"

namespace bayesat::commands {
namespace {

/// Required, unless it has a default.
std::uint32_t size(const Call& call, std::string_view option, std::optional<std::uint32_t> usual = {}) {
  if (!usual) call.arguments().require(option);
  return static_cast<std::uint32_t>(
      call.arguments().whole(option, 0, UINT32_MAX).value_or(usual.value_or(0)));
}

std::optional<bool> wanted_answer(const Call& call) {
  const auto choice = call.arguments().choice("answer", {"no", "yes"});
  return choice ? std::optional(*choice == 1) : std::nullopt;
}

generate::Tables tables(const Call& call) {
  return {size(call, "states", 2), call.arguments().probability("zeros").value_or(0)};
}

Generated exact_count(const Call& call, Random& random) {
  call.arguments().require("models");
  return generate::exact_count(random, size(call, "variables"), *call.arguments().integer("models"));
}

Generated tie(const Call& call, Random& random) {
  return generate::near_tie(random, size(call, "variables"), 0);
}

Generated margin(const Call& call, Random& random) {
  return generate::near_tie(random, size(call, "variables"), call.arguments().integer("margin").value_or(1));
}

Generated majsat(const Call& call, Random& random) {
  const std::uint32_t variables = size(call, "variables");
  const bool answer = wanted_answer(call).value_or(random.coin());
  return lecture::balanced_majsat(random, variables, size(call, "width", std::min(variables, 5U)), answer,
                                  call.budget());
}

Generated random_cnf(const Call& call, Random& random) {
  const std::uint32_t variables = size(call, "variables");
  return generate::random_cnf(random, variables, size(call, "clauses"), size(call, "width", 3));
}

Generated pigeonhole(const Call& call, Random& /*random*/) {
  const std::uint32_t holes = size(call, "holes");
  return generate::pigeonhole(size(call, "pigeons", holes + 1), holes);
}

Generated parity(const Call& call, Random& random) {
  const std::uint32_t variables = size(call, "variables");
  return generate::parity(random, variables, size(call, "equations", variables / 2), size(call, "width", 3),
                          !wanted_answer(call).value_or(true));
}

Generated colouring(const Call& call, Random& random) {
  const std::uint32_t vertices = size(call, "vertices");
  return generate::colouring(random, vertices, size(call, "edges"), size(call, "colours", 3));
}

Generated queens(const Call& call, Random& /*random*/) {
  return generate::queens(size(call, "size"));
}

Generated network(const Call& call, Random& random) {
  const std::uint32_t vertices = size(call, "vertices");
  return generate::random_network(random, vertices, size(call, "width", std::min(vertices - 1, 3U)),
                                  tables(call));
}

Generated grid(const Call& call, Random& random) {
  const std::uint32_t width = size(call, "width");
  return generate::grid_network(random, width, size(call, "length", width), tables(call));
}

constexpr std::array<Family, 11> all_families{{
    {"exact-count", "--variables N --models K", "exactly K models", exact_count},
    {"tie", "--variables N", "exactly half of the assignments are models", tie},
    {"margin", "--variables N [--margin D]",
     "D more models than half of the assignments (default: 1; it may be negative)", margin},
    {"majsat", "--variables N [--width W] [--answer yes|no]",
     "random wide clauses; one clause more, or one fewer, would change the answer", majsat},
    {"random", "--variables N --clauses M [--width W]", "random clauses of W literals each", random_cnf},
    {"pigeonhole", "--holes H [--pigeons P]", "each pigeon gets a hole, and no two share one", pigeonhole},
    {"parity", "--variables N [--equations M] [--width W] [--answer yes|no]",
     "equations modulo 2, with or without a solution", parity},
    {"colouring", "--vertices N --edges M [--colours C]", "the colourings of a random graph", colouring},
    {"queens", "--size N", "N queens on a board of N by N", queens},
    {"network", "--vertices N [--width W] [--states S] [--zeros P]", "a random network of treewidth W",
     network},
    {"grid", "--width W [--length L] [--states S] [--zeros P]", "a grid network", grid},
}};

}  // namespace

std::span<const Family> families() {
  return all_families;
}

const std::vector<Option>& family_options() {
  static const std::vector<Option> options{
      {"variables", "N", "The number of variables in the formula"},
      {"clauses", "M", "For random: the number of clauses"},
      {"models", "K", "For exact-count: the number of models"},
      {"margin", "D", "For margin: how many more models than half of the assignments (default: 1)"},
      {"width", "W",
       "The variables in each clause or equation (default: 3, or 5 for majsat); a network's treewidth "
       "(default: 3); or a grid's width"},
      {"answer", "yes|no",
       "For majsat: the answer wanted (default: drawn at random). For parity: whether there is a solution "
       "(default: yes)"},
      {"holes", "H", "For pigeonhole: the number of holes"},
      {"pigeons", "P", "For pigeonhole: the number of pigeons (default: one more than the holes)"},
      {"equations", "M", "For parity: the number of equations (default: half as many as variables)"},
      {"vertices", "N", "The number of vertices in the graph or network"},
      {"edges", "M", "For colouring: the number of edges"},
      {"colours", "C", "For colouring: the number of colours (default: 3)"},
      {"size", "N", "For queens: the length of the board's side"},
      {"length", "L", "For grid: its length (default: its width)"},
      {"states", "S", "The number of states of each vertex of a network (default: 2)"},
      {"zeros", "P", "The share of table entries that are zero (default: 0)"},
  };
  return options;
}

}  // namespace bayesat::commands
