#include "bayesat/teaching/explain/counting.hpp"

#include <algorithm>
#include <set>

#include "bayesat/enumerate/models.hpp"
#include "bayesat/search/trace.hpp"
#include "bayesat/support/catch.hpp"
#include "bayesat/support/random_models.hpp"

namespace bayesat::teaching {
namespace {

using search::Event;

/// Over the variables that the clauses mention.
Integer models_of(Lists<Literal> clauses, std::uint32_t variables, std::span<const Literal> assumed = {}) {
  std::set<Variable> used;
  for (const Literal literal : clauses.items()) used.insert(literal.variable());
  for (const Literal literal : assumed) clauses.add({literal});
  return enumerate::count(Formula{variables, clauses}) >> (variables - used.size());
}

TEST_CASE("each count in an explained search is that of its clauses") {
  int components = 0;
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Formula formula = testing::random_formula(random, 9);
    const search::Trace trace = search::trace({formula}, Budget());
    REQUIRE(trace.count == enumerate::count(formula));
    std::vector<const Event*> open;
    for (const Event& event : trace.events) {
      if (event.kind == Event::Kind::known)
        REQUIRE(event.value == models_of(event.clauses, formula.variables));
      if (event.kind == Event::Kind::branch || event.kind == Event::Kind::component) open.push_back(&event);
      if (event.kind != Event::Kind::end) continue;
      const Event& ended = *open.back();
      open.pop_back();
      if (ended.kind == Event::Kind::component) {
        REQUIRE(event.value == models_of(ended.clauses, formula.variables));
        ++components;
      } else if (!open.empty()) {
        REQUIRE(event.value ==
                models_of(open.back()->clauses, formula.variables, std::span(ended.literals).first(1)));
      }
    }
    REQUIRE(open.empty());
    REQUIRE(explain_search({formula}, {}, Budget())
                .remarks.back()
                .text.ends_with(" " + trace.count.get_str() + "."));
  }
  CHECK(components > 100);
}

}  // namespace
}  // namespace bayesat::teaching
