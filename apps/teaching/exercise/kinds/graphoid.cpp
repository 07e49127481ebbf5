// A derivation by the graphoid axioms. Random steps lead away from the premises, and the prover then says how
// many it really takes: two without contraction, three with it, or five.
#include "bayesat/independence/graphoid.hpp"

#include <fmt/core.h>

#include <array>

#include "bayesat/teaching/exercise/sheet.hpp"

namespace bayesat::teaching {
namespace {

using independence::Axiom;
using independence::Statement;
using independence::VariableSet;

struct GraphoidInstance {
  std::vector<Statement> premises;
  Statement goal;
  independence::Derivation derivation;
};

Statement mirrored(const Statement& statement) {
  return {statement.y, statement.given, statement.x};
}

/// Symmetry, decomposition or weak union.
Statement random_step(Random& random, const Statement& from) {
  const VariableSet part = static_cast<VariableSet>(random.next()) & from.y;
  if (part == 0 || part == from.y) return mirrored(from);
  return {from.x, random.coin() ? from.given | part : from.given, from.y & ~part};
}

/// The premises give I(X, Z, Y ∪ W), at level 1 by being it.
GraphoidInstance graphoid_attempt(Random& random, unsigned level, unsigned variables) {
  std::array<VariableSet, 5> sets{};
  std::vector<unsigned> roles{0, 1, 2};
  while (roles.size() < variables) roles.push_back(random.below(level == 3 ? 5U : 4U));
  random.shuffle(roles);
  for (unsigned i = 0; i < variables; ++i) sets[roles[i]] |= VariableSet{1} << i;
  const auto [x, y, w, z, spare] = sets;
  GraphoidInstance instance{{{x, z, y | spare}, {x, z | y, w}}, {x, z, y | w}};
  if (level == 1) instance.premises = {instance.goal};
  for (Statement& premise : instance.premises) {
    if (random.coin()) premise = mirrored(premise);
  }
  random.shuffle(instance.premises);
  for (unsigned steps = random.between(1, 3); steps > 0; --steps)
    instance.goal = random_step(random, instance.goal);
  return instance;
}

GraphoidInstance random_graphoid_instance(Random& random, unsigned level, unsigned variables) {
  for (;;) {
    GraphoidInstance instance = graphoid_attempt(random, level, variables);
    instance.derivation =
        *independence::prove(instance.premises, instance.goal, exercise_budget()).derivation;
    const bool contracts =
        std::ranges::count(instance.derivation, Axiom::contraction, &independence::Line::axiom) > 0;
    if (step_count(instance.derivation) == by_level(level, 2U, 3U, 5U) && contracts == (level > 1))
      return instance;
  }
}

Grid axioms_grid() {
  return {{"axiom", "from", "conclude"},
          {{"symmetry", "$I(X, Z, Y)$", "$I(Y, Z, X)$"},
           {"decomposition", "$I(X, Z, Y ∪ W)$", "$I(X, Z, Y)$"},
           {"weak union", "$I(X, Z, Y ∪ W)$", "$I(X, Z ∪ Y, W)$"},
           {"contraction", "$I(X, Z, Y)$ and $I(X, Z ∪ Y, W)$", "$I(X, Z, Y ∪ W)$"},
           {"triviality", "nothing", "$I(X, Z, ∅)$"}}};
}

Grid derivation_grid(const independence::Derivation& derivation, const std::vector<std::string>& names) {
  Grid grid{{"line", "statement", "by", "from"}};
  for (const independence::Line& line : derivation) {
    std::vector<std::string> from;
    from.reserve(line.from.size());
    for (const std::size_t earlier : line.from) from.push_back(std::to_string(earlier + 1));
    grid.rows.push_back({std::to_string(grid.rows.size() + 1), as_math(text(line.statement, names)),
                         std::string(name(line.axiom)), joined(from, ", ")});
  }
  return grid;
}

}  // namespace

Exercise graphoid_exercise(Random& random, unsigned level) {
  const std::vector<std::string> names{"A", "B", "C", "D", "E"};
  const GraphoidInstance instance =
      random_graphoid_instance(random, level, static_cast<unsigned>(names.size()));
  std::vector<std::string> premises, shown, steps, axioms;
  for (const Statement& premise : instance.premises) {
    premises.push_back(text(premise, names));
    shown.push_back(as_math(premises.back()));
  }
  for (const independence::Line& line : instance.derivation) {
    if (line.axiom == Axiom::premise) continue;
    steps.push_back(text(line.statement, names));
    axioms.emplace_back(name(line.axiom));
  }
  return {
      Json::Object{{"premises", Json::Array(premises.begin(), premises.end())}, {"goal", steps.back()}},
      {Paragraph{fmt::format("From {}, derive {}. Each step applies one of these axioms once; the condition "
                             "stands in the middle.",
                             in_words(shown), as_math(steps.back()))},
       axioms_grid()},
      "Write each step's result, in order, as in `I(P, {}, {Q, R}); I(P, Q, R)`.",
      Answers{{.form = Form::derivation,
               .names = names,
               .given = joined(premises, "; "),
               .right = {joined(steps, "; ")}},
              {fmt::format("{} steps are enough. Only symmetry changes the first set.", steps.size()),
               fmt::format("Try, in this order: {}.", joined(axioms, ", "))},
              {Paragraph{"This derivation is a shortest one. Any other that is valid counts too."},
               derivation_grid(instance.derivation, names)}}};
}

}  // namespace bayesat::teaching
