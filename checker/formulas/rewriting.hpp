// The rules that rewrite a problem before its search. Each keeps the problem's value.
#pragma once

#include "definition.hpp"
#include "propagator.hpp"

namespace checker {

/// Puts `image[v]`, a literal, in place of each variable v.
inline void substitute(Problem& problem, const std::vector<Literal>& image) {
  for (Clause& clause : std::exchange(problem.clauses, {})) {
    for (Literal& literal : clause) literal = literal > 0 ? image[literal] : -image[-literal];
    problem.add(std::move(clause));
  }
}

/// Keeps these variables, and numbers them from 1. No clause may hold another.
inline void renumber(Problem& problem, const std::vector<int>& kept) {
  std::vector<Literal> image(problem.variables.size());
  std::vector<Variable> variables(1);
  for (const int variable : kept) {
    require(image[variable] == 0, "a variable is listed twice");
    image[variable] = static_cast<int>(variables.size());
    variables.push_back(std::move(problem.of(variable)));
  }
  problem.variables = std::move(variables);
  substitute(problem, image);
}

inline void reorder(Tokens& tokens, Problem& problem) {
  const std::vector<int> order = tokens.numbers(1, problem.size());
  require(std::ssize(order) == problem.size(), "the order does not list every variable");
  renumber(problem, order);
}

/// Takes out the variables that unit propagation fixes, and those that are then in no clause.
inline void tidy(Problem& problem) {
  const Propagator forced(problem.size(), problem.clauses);
  const auto make_zero = [&] { problem = {.factors = {0}}; };
  if (forced.conflict()) return make_zero();
  const auto is_true = [&](Literal literal) { return forced.is_true(literal); };
  std::erase_if(problem.clauses, [&](const Clause& clause) { return std::ranges::any_of(clause, is_true); });
  std::vector<bool> occurs(problem.variables.size());
  for (Clause& clause : problem.clauses) {
    std::erase_if(clause, [&](Literal literal) { return forced.is_false(literal); });
    for (const Literal literal : clause) occurs[std::abs(literal)] = true;
  }
  std::vector<int> kept;
  for (int variable = 1; variable <= problem.size(); ++variable) {
    if (occurs[variable]) {
      kept.push_back(variable);
      continue;
    }
    const Integer weight = is_true(variable)    ? problem.weight(variable)
                           : is_true(-variable) ? problem.weight(-variable)
                                                : problem.free_weight(variable);
    if (weight == 0) return make_zero();
    if (weight != 1) problem.factors.emplace_back(weight);
  }
  renumber(problem, kept);
}

/// Each new clause must follow from those before it.
inline void add(Tokens& tokens, Problem& problem) {
  Propagator propagator(problem.size(), problem.clauses);
  const Lemmas lemmas(tokens, problem, propagator);
  for (Clause& clause : read_clauses(tokens, problem)) {
    require(propagator.implies(clause), "an added clause does not follow");
    propagator.add(clause);
    problem.clauses.push_back(std::move(clause));
  }
}

/// The clauses that stay must be able to bring back the dropped ones, one after another.
inline void drop(Tokens& tokens, Problem& problem) {
  const Clauses dropped = read_clauses(tokens, problem);
  Clauses sorted = dropped;
  std::ranges::sort(sorted);
  std::erase_if(problem.clauses, [&](const Clause& clause) { return std::ranges::binary_search(sorted, clause); });
  Propagator propagator(problem.size(), problem.clauses);
  for (std::size_t next = 0; next < dropped.size() && !propagator.conflict();) {
    const Clause& first = dropped[next];
    const std::size_t length = propagator.trail().size();
    // Binary clauses are dropped by the thousand. Those that start alike share the work on that literal.
    const auto is_alike = [&](const Clause& other) {
      return first.size() == 2 && other.size() == 2 && other[0] == first[0];
    };
    if (first.size() == 2) propagator.assume(-first[0]);
    do require(propagator.implies(dropped[next]), "a dropped clause does not follow from the rest");
    while (++next < dropped.size() && is_alike(dropped[next]));
    propagator.undo_to(length);
    if (first.size() > 2) propagator.add(first);
  }
}

/// A variable, the leader, takes the place and the weights of literals that always equal it.
inline void merge(Tokens& tokens, Problem& problem) {
  Propagator propagator(problem.size(), problem.clauses);
  std::vector<Literal> image(problem.variables.size());
  const auto map = [&](Literal literal, int leader) {
    require(image[std::abs(literal)] == 0, "a variable is listed twice");
    image[std::abs(literal)] = literal > 0 ? leader : -leader;
  };
  while (const int leader = tokens.number(0, problem.size())) {
    const std::vector<Literal> members = tokens.numbers(-problem.size(), problem.size());
    for (const int sign : {1, -1}) require(propagator.forces(leader, members, sign), "merged literals may differ");
    map(leader, leader);
    for (const Literal member : members) {
      map(member, leader);
      require(problem.of(leader).is_shown || !problem.of(member).is_shown, "a hidden variable replaces a shown one");
      if (problem.of(member).is_weighted()) {
        problem.set_weights(leader, Integer(problem.weight(leader) * problem.weight(member)),
                            Integer(problem.weight(-leader) * problem.weight(-member)));
      }
      problem.of(member) = {.is_shown = false};
    }
  }
  for (int variable = 1; variable <= problem.size(); ++variable) {
    if (image[variable] == 0) image[variable] = variable;
  }
  substitute(problem, image);
}

/// The resolvents that say all that the clauses with the variable say about the others. Given a definition,
/// those between two clauses outside it are not needed.
inline Clauses resolvents(const Problem& problem, int variable, const std::vector<int>& uses,
                          const std::vector<int>& definition) {
  constexpr std::size_t most_pairs = 4096;
  std::vector<int> with, against;
  for (const int number : uses) (contains(problem.clauses[number], variable) ? with : against).push_back(number);
  require(with.size() * against.size() <= most_pairs, "an eliminated variable has too many clauses");
  Clauses found;
  for (const int first : with) {
    for (const int second : against) {
      if (!definition.empty() && !contains(definition, first) && !contains(definition, second)) continue;
      if (auto clause = resolvent(problem.clauses[first], problem.clauses[second], variable))
        found.push_back(std::move(*clause));
    }
  }
  return found;
}

/// Replaces a variable's clauses by their resolvents. A shown variable must be defined by other shown ones,
/// since only then does leaving it out merge no two assignments.
inline void eliminate(Tokens& tokens, Problem& problem) {
  Occurrences occurrences = occurrences_in(problem);
  std::vector<bool> is_removed(problem.clauses.size());
  while (const int variable = tokens.number(0, problem.size())) {
    // Copies of a clause would breed copies of its resolvents, so only one is used.
    const auto clause_at = [&](int number) -> const Clause& { return problem.clauses[number]; };
    std::vector<int> uses = std::exchange(occurrences[variable], {});
    std::erase_if(uses, [&](int number) { return is_removed[number]; });
    for (const int number : uses) is_removed[number] = true;
    std::ranges::sort(uses, {}, clause_at);
    uses.erase(std::ranges::unique(uses, {}, clause_at).begin(), uses.end());
    Variable& eliminated = problem.of(variable);
    const std::vector<int> definition = read_definition(tokens, problem, variable, uses, eliminated.is_shown);
    require(!eliminated.is_shown || !definition.empty(), "a shown variable is eliminated without a definition");
    require(!eliminated.is_weighted(), "an eliminated variable has weights");
    eliminated.is_shown = false;
    for (Clause& clause : resolvents(problem, variable, uses, definition)) {
      for (const Literal literal : clause)
        occurrences[std::abs(literal)].push_back(static_cast<int>(is_removed.size()));
      problem.clauses.push_back(std::move(clause));
      is_removed.push_back(false);
    }
  }
  Clauses all = std::exchange(problem.clauses, {});
  for (std::size_t number = 0; number < all.size(); ++number) {
    if (!is_removed[number]) problem.clauses.push_back(std::move(all[number]));
  }
}

/// A hidden variable that shown ones define has one value for each assignment that counts, so it may be
/// shown.
inline void show(Tokens& tokens, Problem& problem) {
  const Occurrences occurrences = occurrences_in(problem);
  while (const int variable = tokens.number(0, problem.size())) {
    require(!read_definition(tokens, problem, variable, occurrences[variable], true).empty(),
            "a variable is shown without a definition");
    problem.of(variable).is_shown = true;
  }
}

/// A new variable that is true exactly when the clause is. It is shown if all of the clause's variables are.
inline void name(Tokens& tokens, Problem& problem) {
  Clause clause = read_clause(tokens, problem);
  require(problem.size() < most_variables, "there are too many variables");
  problem.variables.push_back({std::ranges::all_of(clause, [&](Literal input) { return problem.of(input).is_shown; })});
  for (const Literal input : clause) problem.add({-input, problem.size()});
  clause.push_back(-problem.size());
  problem.add(std::move(clause));
}

inline void rewrite(Tokens& tokens, Problem& problem) {
  while (tokens.peek() != "lemma" && tokens.peek() != "gate" && tokens.peek() != "search") {
    const std::string rule = tokens.word();
    if (rule == "tidy") tidy(problem);
    else if (rule == "order") reorder(tokens, problem);
    else if (rule == "add") add(tokens, problem);
    else if (rule == "drop") drop(tokens, problem);
    else if (rule == "merge") merge(tokens, problem);
    else if (rule == "eliminate") eliminate(tokens, problem);
    else if (rule == "show") show(tokens, problem);
    else if (rule == "name") name(tokens, problem);
    else throw Invalid("the rule is unknown");
  }
}

}  // namespace checker
