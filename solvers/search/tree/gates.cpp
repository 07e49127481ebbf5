#include "bayesat/search/tree/gates.hpp"

#include <algorithm>
#include <limits>

#include "bayesat/search/simplify/definition.hpp"

namespace bayesat::search {
namespace {

/// Whether every pair that pulls the variable both ways clashes elsewhere, so that some value always fits.
bool is_total(Variable variable, std::span<const Clause> clauses) {
  const auto has = [](Clause clause, Literal literal) { return std::ranges::binary_search(clause, literal); };
  for (const Clause up : clauses) {
    for (const Clause down : clauses) {
      if (!has(up, positive(variable)) || !has(down, negative(variable))) continue;
      const auto clashes = [&](Literal literal) {
        return literal.variable() != variable && has(down, ~literal);
      };
      if (std::ranges::none_of(up, clashes)) return false;
    }
  }
  return true;
}

class GateFinder {
 public:
  GateFinder(const Problem& problem, const Incidence& incidence)
      : problem_(problem), formula_{incidence.variables, incidence.clauses}, finder_(incidence.variables) {
    for (const Clause clause : problem.formula.clauses) {
      if (clause.size() == 2) formula_.clauses.add(clause);
    }
    clauses_of_ = occurrences(formula_);
    owners_.resize(formula_.clauses.size(), nobody);
  }

  /// Gives the variable a definition among the clauses that have no owner yet, if there is one.
  bool find_gate(Variable variable, Allowance& allowance) {
    if (problem_.has_weights(variable) || problem_.is_frozen(variable)) return false;
    ids_.clear();
    for_each_clause(variable, [&](std::uint32_t id, Clause clause) {
      const auto is_hidden = [&](Literal literal) { return problem_.is_hidden(literal.variable()); };
      if (owners_[id] != nobody) return;
      if (problem_.is_hidden(variable) || std::ranges::none_of(clause, is_hidden)) ids_.push_back(id);
    });
    std::ranges::stable_sort(ids_, {}, [&](std::uint32_t id) { return formula_.clauses[id].size(); });
    clauses_.clear();
    for (const std::uint32_t id : ids_) clauses_.push_back(formula_.clauses[id]);
    const std::vector<std::size_t> positions = finder_.find(variable, clauses_, allowance);
    clauses_.clear();
    for (const std::size_t position : positions) clauses_.push_back(formula_.clauses[ids_[position]]);
    if (positions.empty() || !is_total(variable, clauses_)) return false;
    for (const std::size_t position : positions) owners_[ids_[position]] = variable;
    return true;
  }

  std::span<const Clause> latest_gate() const { return clauses_; }

  void add_readers(Variable variable, std::uint32_t first_clause, SetBuilder& set) const {
    for_each_clause(variable, [&](std::uint32_t id, Clause clause) {
      if (owners_[id] == variable) return;
      const Literal other = clause[clause[0].variable() == variable ? 1 : 0];
      set.insert(clause.size() == 2 ? index(other.variable()) : first_clause + id);
    });
  }

 private:
  static constexpr Variable nobody{~0U};

  template <class Visit>
  void for_each_clause(Variable variable, Visit visit) const {
    for (const Literal literal : {positive(variable), negative(variable)}) {
      for (const std::uint32_t id : clauses_of_[literal.code()]) visit(id, formula_.clauses[id]);
    }
  }

  const Problem& problem_;
  Formula formula_;  ///< The long clauses as the incidence graph numbers them, then the binary ones.
  Lists<std::uint32_t> clauses_of_;
  std::vector<Variable> owners_;
  DefinitionFinder finder_;
  std::vector<std::uint32_t> ids_;
  std::vector<Clause> clauses_;
};

}  // namespace

Gates::Gates(const Problem& problem, const Incidence& incidence, bool finds_gates)
    : outputs(incidence.variable_words) {
  if (!finds_gates) {
    readers = incidence.links;
    return;
  }
  GateFinder finder(problem, incidence);
  const Budget unlimited({.memory = 0, .threads = 1});
  Allowance allowance(std::numeric_limits<std::uint64_t>::max(), unlimited);
  SetBuilder set(incidence.words);
  for (std::uint32_t i = 0; i < incidence.variables; ++i) {
    if (finder.find_gate(Variable{i}, allowance)) {
      outputs[i / 64] |= bit_of(i);
      for (const Clause clause : problem.history ? finder.latest_gate() : std::span<const Clause>())
        definitions[Variable{i}].add(clause);
    }
    finder.add_readers(Variable{i}, 64 * incidence.variable_words, set);
    set.append_to(readers);
  }
}

bool Gates::constrains_inputs(Variable output, const Incidence& incidence,
                              const Propagator& propagator) const {
  if (propagator.is_open(positive(output))) return false;
  const auto is_true = [&](Literal literal) { return propagator.is_true(literal); };
  bool constrains = false;
  for (Mask own : incidence.links[index(output)]) {
    if (own.word < incidence.variable_words) continue;
    for (const Mask& reader : readers[index(output)])
      own.bits &= reader.word == own.word ? ~reader.bits : own.bits;
    for_each_node(own.word, own.bits, [&](std::uint32_t node) {
      constrains |= std::ranges::none_of(incidence.clause(node), is_true);
    });
  }
  return constrains;
}

}  // namespace bayesat::search
