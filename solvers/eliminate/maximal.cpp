#include "bayesat/eliminate/maximal.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "bayesat/eliminate/contract/plain.hpp"

namespace bayesat::eliminate {
namespace {

bool comes_first(std::span<const Best::Choice> a, std::span<const Best::Choice> b) {
  const auto [mine, theirs] = std::ranges::mismatch(a, b);
  if (mine == a.end() || theirs == b.end()) return theirs != b.end();
  return mine->variable != theirs->variable ? mine->variable > theirs->variable : mine->state < theirs->state;
}

void merge(std::span<const Best::Choice> a, std::span<const Best::Choice> b,
           std::vector<Best::Choice>& both) {
  both.resize(a.size() + b.size());
  std::ranges::merge(a, b, both.begin(), {}, &Best::Choice::variable, &Best::Choice::variable);
}

}  // namespace

Model Maximal::marked(Model model, std::span<const Var> over) {
  std::map<std::uint32_t, const Table*> uniform;
  std::vector<Integer> scales;
  for (const Var variable : over) {
    const std::uint32_t states = model.states(variable);
    if (states == 1) continue;
    const Table*& table = uniform[states];
    if (table == nullptr) {
      const std::vector<Rational> ones(states, 1);
      table =
          model.own_tables.emplace_back(std::make_shared<const Table>(Table::from_rows(states, ones))).get();
    }
    Potential& marker =
        model.potentials.emplace_back(Potential{{variable}, table, std::vector<std::uint32_t>(states)});
    std::iota(marker.cells.begin(), marker.cells.end(), 0);
    scales.emplace_back(states);
  }
  model.scale *= product(std::move(scales));
  return model;
}

Maximal::Maximal(const Model& model, std::size_t first_marker, const Context& context)
    : model_(model), first_marker_(first_marker), maximised_(model.size()), exact_(model, context) {
  for (const Potential& marker : std::span(model.potentials).subspan(first_marker))
    maximised_[marker.scope[0]] = true;
}

void Maximal::multiply(Best& product, const Best& factor) {
  product.value *= factor.value;
  if (factor.choices.empty()) return;
  std::vector<Best::Choice> both;
  merge(product.choices, factor.choices, both);
  product.choices.swap(both);
}

void Maximal::add(Best& total, const Best& term, Role role) {
  if (role == Role::summed) {
    total.value += term.value;
  } else if (term.value > total.value ||
             (term.value == total.value && comes_first(term.choices, total.choices))) {
    total = term;
  }
}

Best Maximal::entry(Source source) const {
  Best best(exact_.entry(source));
  if (source.potential >= first_marker_ && source.offset > 0) {
    best.choices.push_back({model_.potentials[source.potential].scope[0], source.offset});
  }
  return best;
}

bool Maximal::only_sums(const Subproblem& subproblem) const {
  return std::ranges::none_of(subproblem.variables, [&](Var variable) { return maximised_[variable]; });
}

Rates Maximal::rates(const Subproblem& subproblem) const {
  if (only_sums(subproblem)) return exact_.rates(subproblem);
  const double bits = exact_.bits(subproblem);
  return {50e-9 + bits * 1e-11, 120 + bits / 8 + 4 * static_cast<double>(subproblem.variables.size()), true};
}

Tables<Best> Maximal::contract(const Subproblem& subproblem, const Plan& plan, const Context& context) const {
  if (only_sums(subproblem)) return {{Best(exact_.contract(subproblem, plan, context)[0][0])}};
  ++context.statistics.contractions;
  const auto load = [&](TableId table) {
    return load_input<Best>(subproblem, plan.program, table, [&](Source source) { return entry(source); });
  };
  Best term;
  const auto add_product = [&](Best& total, const Best& a, const Best& b,
                               Instruction::Kind kind) -> std::size_t {
    if (is_zero(a) || is_zero(b)) return 1;
    term.value = a.value * b.value;
    if (kind == Instruction::Kind::max && term.value < total.value) return 10;
    merge(a.choices, b.choices, term.choices);
    // Choices meet a sum only where it has one term: in the final product.
    add(total, term, kind == Instruction::Kind::max || is_zero(total) ? Role::maximised : Role::summed);
    return 10 + heap_bytes(term) / 8;
  };
  return contract_plainly<Best>(plan.program, plan.schedule, context.budget, load, add_product);
}

}  // namespace bayesat::eliminate
