#include "bayesat/search/trace.hpp"

#include "bayesat/search/count/count_builder.hpp"
#include "bayesat/search/tree/team_impl.hpp"

namespace bayesat::search {
namespace {

/// Builds counts together with the events that led to them. The cache keeps only the count.
class TraceBuilder {
 public:
  struct Value : Tally {
    std::vector<Event> events;
  };
  struct Product : search::Product {
    std::vector<Event> events;
  };

  explicit TraceBuilder(const Instance& instance)
      : instance_(instance), map_(*instance.problem.map), counts_(instance) {}

  static void clear(Value& sum) { sum = {}; }

  static void add(Value& sum, Product& product) {
    CountBuilder::add(sum, product);
    append(sum.events, product.events, product.value());
  }

  void add_refuted(Value& sum, std::optional<Literal> decision) const {
    sum.events.push_back({Event::Kind::refuted});
    if (decision) sum.events.back().literals = {map_.original(*decision)};
  }

  static void tabulate(Value& value, Component component, std::uint64_t models) {
    CountBuilder::tabulate(value, component, models);
  }

  void start(Product& product, const Branch& branch) const {
    counts_.start(product, branch);
    Event event{Event::Kind::branch};
    for (const Literal literal : branch.literals) event.literals.push_back(map_.original(literal));
    for (const Variable variable : branch.free) event.freed.push_back(map_.original(variable));
    product.events = {event};
  }

  void multiply(Product& product, Component component, const Value& value, Source source) const {
    CountBuilder::multiply(product, component, value, source);
    if (source != Source::search) return product.events.push_back(known(component, value.value()));
    product.events.push_back({.kind = Event::Kind::component, .clauses = clauses_of(component)});
    append(product.events, value.events, value.value());
  }

  void multiply_hidden(Product& product, Component component) const {
    product.events.push_back(known(component, 1));
  }

 private:
  static void append(std::vector<Event>& events, const std::vector<Event>& part, const Integer& count) {
    events.insert(events.end(), part.begin(), part.end());
    events.push_back({.kind = Event::Kind::end, .value = count});
  }

  Event known(Component component, const Integer& count) const {
    return {.kind = Event::Kind::known, .clauses = clauses_of(component), .value = count};
  }

  Lists<Literal> clauses_of(Component component) const {
    Lists<Literal> clauses;
    for (const Clause clause : instance_.clauses_of(component)) {
      std::vector<Literal> literals;
      for (const Literal literal : clause) literals.push_back(map_.original(literal));
      clauses.add(literals);
    }
    return clauses;
  }

  const Instance& instance_;
  const VariableMap& map_;
  CountBuilder counts_;
};

}  // namespace

Trace trace(const CountingProblem& problem, const Budget& budget) {
  auto [scaled, denominator] = scale_to_integers(Input(problem));
  scaled.map.emplace(scaled.formula.variables);
  tidy(scaled, budget);
  Trace result{.factor = scaled.scale, .denominator = denominator, .count = ratio(scaled.scale, denominator)};
  for (const Fate& fate : scaled.map ? scaled.map->fates() : std::span<const Fate>()) {
    if (fate.kind == Fate::Kind::fixed) result.forced.push_back(fate.literal);
    if (fate.kind == Fate::Kind::free) result.freed.push_back(fate.literal.variable());
  }
  if (scaled.formula.variables == 0) return result;

  Options options;
  for (const Technique unseen : {Technique::truth_tables, Technique::learning, Technique::pruning}) {
    options.disable(unseen);
  }
  Team<TraceBuilder> team(std::move(scaled), {}, options, 1, budget.memory());
  while (!team.finished()) team.run(std::uint64_t{1} << 30, budget);
  result.events = team.result().events;
  result.count *= team.result().value();
  return result;
}

}  // namespace bayesat::search
