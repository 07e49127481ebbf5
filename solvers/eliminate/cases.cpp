#include "bayesat/eliminate/cases.hpp"

#include <algorithm>
#include <numeric>

#include "bayesat/eliminate/contract/planner.hpp"
#include "bayesat/eliminate/model/prepare.hpp"

namespace bayesat::eliminate {
namespace {

constexpr std::uint32_t cases_per_batch = 256;
constexpr double planning_seconds = 0.05;
/// Past this, a case is better off alone, where its findings shrink the plan.
constexpr double most_multiply_adds_per_case = 3e6;

/// The cells of the one-row table (1, 0).
constexpr std::uint32_t allowed = 0, ruled_out = 1;

std::vector<Vertex> observed_vertices(const Network& network, std::span<const Findings> cases) {
  std::vector<bool> seen(network.size());
  for (const Findings& findings : cases) {
    for (const Finding& finding : findings) seen[index(finding.vertex)] = true;
  }
  std::vector<Vertex> observed = all_vertices(network);
  std::erase_if(observed, [&](Vertex vertex) { return !seen[index(vertex)]; });
  return observed;
}

/// Adds the case variable, and for each observed vertex a mask over both. Returns each vertex's mask.
std::vector<std::size_t> add_masks(Model& model, std::span<const Vertex> observed) {
  const std::vector<Rational> row{1, 0};
  const Table* table =
      model.own_tables.emplace_back(std::make_shared<const Table>(Table::from_rows(2, row))).get();
  std::vector<std::uint32_t> labels(cases_per_batch);
  std::iota(labels.begin(), labels.end(), 0);
  model.labels.add(labels);
  std::vector<std::size_t> masks(model.size());
  for (const Vertex vertex : observed) {
    const std::uint32_t states = model.states(index(vertex));
    masks[index(vertex)] = model.potentials.size();
    Potential& mask = model.potentials.emplace_back(Potential{{model.size() - 1}, table});
    if (states > 1) mask.scope.push_back(index(vertex));
    mask.cells.assign(std::size_t{cases_per_batch} * states, allowed);
  }
  return masks;
}

void fill_masks(Model& model, std::span<const std::size_t> masks, std::span<const Findings> batch) {
  for (std::size_t row = 0; row < batch.size(); ++row) {
    for (const Finding& finding : batch[row]) {
      const auto labels = model.labels[index(finding.vertex)];
      std::vector<std::uint32_t>& cells = model.potentials[masks[index(finding.vertex)]].cells;
      for (std::size_t state = 0; state < labels.size(); ++state) {
        if (labels[state] != index(finding.state)) cells[row * labels.size() + state] = ruled_out;
      }
    }
  }
}

}  // namespace

std::optional<std::vector<Estimate>> estimate_cases(const Network& network, const Evidence& common,
                                                    std::span<const Findings> cases, const Options& options,
                                                    const Budget& budget) {
  const std::vector<Vertex> observed = observed_vertices(network, cases);
  Model blank = lower(network, common, observed, budget);
  const std::vector<std::size_t> masks = add_masks(blank, observed);
  const Subproblem subproblem = SubproblemBuilder(blank).whole();
  Wanted wanted{std::vector(subproblem.variables.size(), Role::summed)};
  wanted.roles.back() = Role::kept;

  const Budget share = budget.part({.memory = budget.memory() / budget.threads(), .threads = 1});
  const Context planning(options, share);
  const PricedPlan priced =
      make_plan(subproblem, wanted, Approximate::rates(subproblem), planning_seconds, planning);
  const std::size_t batches = (cases.size() + cases_per_batch - 1) / cases_per_batch;
  if (!priced.plan || priced.plan->cost.multiply_adds * static_cast<double>(batches) >
                          most_multiply_adds_per_case * static_cast<double>(cases.size())) {
    return std::nullopt;
  }

  const Estimate constant = estimate_constant(blank);
  std::vector<Estimate> estimates(cases.size());
  try {
    Workers(budget.threads()).for_each(batches, [&](std::size_t batch) {
      const std::size_t first = batch * cases_per_batch;
      const std::size_t count = std::min<std::size_t>(cases_per_batch, cases.size() - first);
      Model model = blank;
      fill_masks(model, masks, cases.subspan(first, count));
      const Context context(options, share);
      Tables<Estimate> tables = Approximate(model, context).contract(subproblem, *priced.plan, context);
      for (std::size_t row = 0; row < count; ++row) estimates[first + row] = tables[0][row] *= constant;
      budget.report("answering cases", static_cast<double>(batch) / static_cast<double>(batches));
      budget.check();
    });
  } catch (const DoesNotFit&) {
    return std::nullopt;
  }
  return estimates;
}

}  // namespace bayesat::eliminate
