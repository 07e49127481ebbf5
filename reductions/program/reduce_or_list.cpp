#include "bayesat/reductions/program/reduce_or_list.hpp"

#include <algorithm>

#include "bayesat/program/interpreter.hpp"

namespace bayesat::reductions {
namespace {

constexpr std::size_t steps_in_a_moment = 1'000'000;
constexpr std::size_t steps_if_endless = 30'000;

/// A small attempt comes first, so that a program with few runs does not wait for a reduction that fails.
struct Attempt {
  ReductionLimits reduction;
  std::size_t listed_steps;
};
constexpr std::array<Attempt, 2> full_attempts{{{{.in_recursion = 4e5}, steps_in_a_moment}, {{}, 5'000'000}}};
constexpr std::array<Attempt, 2> quick_attempts{{{{1e6, 4e7, 4e5}, steps_in_a_moment}, {{1e6, 4e7, 6e6}, 0}}};

/// In all the fractions of a quick answer. With `k <- uniform_int 1 n`, each value of n has a fraction whose
/// length is the number of values, so the table is quadratic.
constexpr std::size_t most_answer_bits = 5'000'000;
/// A shorter table costs no more than the engines' own work.
constexpr std::size_t fewest_rows_checked = 200;

void check_answer_size(std::size_t rows, std::size_t bits_in_each) {
  if (rows < fewest_rows_checked || rows * bits_in_each <= most_answer_bits) return;
  throw Stopped(StopReason::declined, "its table of fractions would have millions of digits");
}

/// Every probability's denominator divides the product of the tables' common denominators.
void check_answer_size(const ProgramNetwork& made) {
  if (made.outcomes.size() < fewest_rows_checked) return;
  std::size_t bits = 0;
  for (const Node& node : made.network.nodes) {
    const auto* table = std::get_if<Table>(node.rule.get());
    Integer common = 1;
    for (std::size_t row = 0; table != nullptr && row < table->rows(); ++row) {
      common = lcm(common, table->row_sum(row));
      check_answer_size(made.outcomes.size(), bits + bit_length(common));
    }
    bits += bit_length(common) - 1;
  }
}

/// The engines fill a function's table in, with an entry for each of its states in each row.
double filled_entries(const Network& network) {
  double entries = 0;
  for (const Node& node : network.nodes) {
    const auto* function = std::get_if<Function>(node.rule.get());
    if (function != nullptr) entries += static_cast<double>(function->results.size()) * node.state_count();
  }
  return entries;
}

std::optional<ProgramNetwork> listed(const program::Program& program, std::size_t steps, bool is_quick,
                                     const Budget& budget) {
  program::ExactTable table;
  try {
    table = program::enumerate_runs(program, steps, budget);
  } catch (const Stopped& stop) {
    if (stop.reason() != StopReason::declined) throw;
    return std::nullopt;
  }
  for (const auto& [outcome, mass] : table) {
    if (is_quick) check_answer_size(table.size(), bit_length(mass.get_den()));
  }
  return table_network(table);
}

/// Smaller tables cost the engines nothing, and are left for them to check each other on.
constexpr std::size_t least_convolved_entries = 4096;

Table convolved(const Network& network, const Node& node, Pacer& pacer) {
  std::vector<Integer> rows{1};
  for (const Vertex parent : node.parents) {
    const Table& prior = std::get<Table>(*network[parent].rule);
    std::vector<Integer> longer;
    longer.reserve(rows.size() * prior.states);
    for (const Integer& row : rows) {
      pacer.spend(prior.states * std::size_t{32});
      for (std::size_t state = 0; state < prior.states; ++state)
        longer.emplace_back(row * prior.weights[state]);
    }
    rows = std::move(longer);
  }
  std::vector<Rational> masses(node.state_count());
  const auto& results = std::get<Function>(*node.rule).results;
  for (std::size_t row = 0; row < rows.size(); ++row) masses[index(results[row])].get_num() += rows[row];
  return Table::from_rows(node.state_count(), masses);
}

/// Replaces large functions of independent draws by their own distributions.
/// A sum of 100 dice has tables of 500 x 6 x 500 entries, nearly all 0, which the engines would fill in.
/// Where a function's parents are independent and have no other use, its own distribution takes one pass over
/// its rows.
void convolve(ProgramNetwork& made, const Budget& budget) {
  Network& network = made.network;
  std::vector<std::uint32_t> uses(network.size());
  for (const Node& node : network.nodes) {
    for (const Vertex parent : node.parents) ++uses[index(parent)];
  }
  for (const Finding& finding : made.findings) ++uses[index(finding.vertex)];
  for (const std::optional<Vertex>& asked : {made.status, made.densities}) {
    if (asked) ++uses[index(*asked)];
  }
  // Parents stand before their children.
  std::vector<bool> is_tree(network.size());
  std::vector<bool> is_wanted(network.size());
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    const Node& node = network.nodes[i];
    const auto* function = std::get_if<Function>(node.rule.get());
    const auto is_private = [&](Vertex parent) { return is_tree[index(parent)] && uses[index(parent)] == 1; };
    is_tree[i] = function != nullptr ? std::ranges::all_of(node.parents, is_private) : node.parents.empty();
    is_wanted[i] = is_tree[i] && function != nullptr &&
                   function->results.size() * node.state_count() >= least_convolved_entries;
  }
  for (std::uint32_t i = network.size(); i-- > 0;) {
    for (const Vertex parent : network.nodes[i].parents) {
      if (is_wanted[i]) is_wanted[index(parent)] = true;
    }
  }
  Pacer pacer(budget);
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    Node& node = network.nodes[i];
    if (!is_wanted[i] || !std::holds_alternative<Function>(*node.rule)) continue;
    node.rule = share(convolved(network, node, pacer));
    node.parents.clear();
  }
}

}  // namespace

ProgramNetwork reduce_or_list(const program::Program& program, bool is_quick, const Budget& budget) {
  const auto& attempts = is_quick ? quick_attempts : full_attempts;
  for (const Attempt* attempt = attempts.data();; ++attempt) {
    try {
      ProgramNetwork made = program_network(program, attempt->reduction, budget);
      if (is_quick) check_answer_size(made);
      convolve(made, budget);
      if (filled_entries(made.network) > 2 * attempt->reduction.all_tables) throw Unreduced::too_large();
      return made;
    } catch (const Unreduced& unreduced) {
      const bool is_endless = unreduced.cause() == Unreduced::Cause::endless;
      if (auto made =
              listed(program, is_endless ? steps_if_endless : attempt->listed_steps, is_quick, budget)) {
        return std::move(*made);
      }
      if (unreduced.cause() != Unreduced::Cause::recursion || attempt == &attempts.back()) throw;
    }
  }
}

std::optional<ProgramNetwork> listed_network(const program::Program& program, bool is_quick,
                                             const Budget& budget) {
  return listed(program, steps_in_a_moment, is_quick, budget);
}

}  // namespace bayesat::reductions
