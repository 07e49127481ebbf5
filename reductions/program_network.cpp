#include "bayesat/reductions/program_network.hpp"

#include <algorithm>
#include <set>

#include "bayesat/program/deep.hpp"
#include "bayesat/program/distribution.hpp"
#include "bayesat/reductions/program_views.hpp"

namespace bayesat::reductions {
namespace {

using program::Site;
using program::Value;
using Row = ViewBuilder::Row;
using Masses = ViewBuilder::Masses;

constexpr std::size_t max_nested_branches = 10'000;
constexpr Entry dead{Entry::Kind::dead};

Entry plain(Value value) {
  return {Entry::Kind::value, value};
}

std::optional<Entry> first_unsound(Row row) {
  const auto found = std::ranges::find_if_not(row, &Entry::is_sound);
  return found == row.end() ? std::nullopt : std::optional(*found);
}

class Compiler {
 public:
  Compiler(const program::Program& program, const Budget& budget)
      : program_(program),
        graph_(program, budget),
        builder_(
            [this](const Site& site) {
              const auto found = views_.find(&site);
              return found == views_.end() ? nullptr : &found->second;
            },
            budget) {}

  ProgramNetwork run() {
    ViewBuilder::Views checks;
    const View never{std::nullopt, {unreached}};
    const View& result = add_checks(graph_.effect(), checks) ? view(graph_.result()) : never;
    ProgramNetwork made;
    add_result(result, made);
    for (const View* check : checks) add_finding(*check, made);
    checks.push_back(&result);
    if (std::ranges::any_of(checks, &View::has_trouble)) add_status(checks, made);
    made.network = std::move(builder_.network);
    made.network.name = "story";
    return made;
  }

 private:
  /// Returns false after a check that no run passes.
  bool add_checks(const Site& effect, ViewBuilder::Views& checks) {
    if (program::stack_is_low()) return program::on_new_stack([&] { return add_checks(effect, checks); });
    if (effect.kind != Site::Kind::sequence) {
      return std::ranges::any_of(checks.emplace_back(&view(effect))->entries, &Entry::is_sound);
    }
    for (std::size_t i = 0; i < effect.arity; ++i) {
      if (!add_checks(graph_.input(effect, i), checks)) return false;
    }
    return true;
  }

  Vertex add_function(const std::string& name, std::vector<std::string> states, const View& of,
                      Function rule) {
    return builder_.add(name, std::move(states), of.vertex ? std::vector{*of.vertex} : std::vector<Vertex>(),
                        std::move(rule));
  }

  void add_finding(const View& check, ProgramNetwork& made) {
    const auto passing = static_cast<std::size_t>(std::ranges::count_if(check.entries, &Entry::is_sound));
    if (passing == check.entries.size()) return;
    if (passing == 1) {
      const auto state = std::ranges::find_if(check.entries, &Entry::is_sound) - check.entries.begin();
      return made.findings.push_back({*check.vertex, State{static_cast<std::uint32_t>(state)}});
    }
    Function rule;
    for (const Entry& entry : check.entries)
      rule.results.push_back(entry.is_sound() ? true_state : false_state);
    made.findings.push_back(
        {add_function("condition", {"false", "true"}, check, std::move(rule)), true_state});
  }

  void add_result(const View& result, ProgramNetwork& made) {
    std::vector<std::optional<program::Outcome>> outcomes;
    outcomes.reserve(result.entries.size());
    for (const Entry& entry : result.entries) {
      outcomes.push_back(entry.is_sound() ? std::optional(program::Outcome::of(values({&entry, 1})))
                                          : std::nullopt);
    }
    std::set states(outcomes.begin(), outcomes.end());
    for (const bool truth : {false, true}) {  // So that a question can always ask for true.
      const Value value = Value::of_truth(truth);
      if (*states.rbegin() && (*states.rbegin())->is_boolean())
        states.insert(program::Outcome::of({&value, 1}));
    }
    made.outcomes.assign(states.begin(), states.end());
    std::vector<std::string> names;
    names.reserve(made.outcomes.size());
    for (const auto& outcome : made.outcomes) names.push_back(outcome ? outcome->text : "undefined");
    Function rule;
    for (const auto& outcome : outcomes) {
      rule.results.push_back(State{static_cast<std::uint32_t>(
          std::lower_bound(made.outcomes.begin(), made.outcomes.end(), outcome) - made.outcomes.begin())});
    }
    made.result = add_function("result", std::move(names), result, std::move(rule));
  }

  void add_status(const ViewBuilder::Views& checks, ProgramNetwork& made) {
    View status{std::nullopt, {Entry()}};
    for (const View* check : checks) {
      status = builder_.map({&status, check}, nullptr,
                            [](Row row) { return first_unsound(row).value_or(Entry()); });
    }
    for (const Entry& entry : status.entries) {
      made.troubles.push_back(entry.kind == Entry::Kind::trouble ? troubles_[entry.value.word] : nullptr);
    }
    if (!status.vertex && made.troubles[0]) std::rethrow_exception(made.troubles[0]);
    made.status = status.vertex;
  }

  const View& view(const Site& site) {
    if (const auto found = views_.find(&site); found != views_.end()) return found->second;
    if (program::stack_is_low()) return *program::on_new_stack([&] { return &view(site); });
    graph_.spend(*site.term);
    View made = compile(site);
    return views_[&site] = std::move(made);
  }

  View compile(const Site& site) {
    if (site.kind == Site::Kind::constant) return {std::nullopt, {plain(site.value)}};
    if (site.kind == Site::Kind::sequence || site.kind == Site::Kind::conjunction ||
        site.kind == Site::Kind::table || site.kind == Site::Kind::gather) {
      return fold(site);
    }
    ViewBuilder::Views inputs;
    for (std::size_t i = 0; i < site.arity; ++i) inputs.push_back(&view(graph_.input(site, i)));
    if (site.steps()) return step(site, inputs);
    if (site.kind == Site::Kind::draw || site.kind == Site::Kind::score) {
      std::string name = site.term->name.empty() || site.term->name == "result" ? "draw" : site.term->name;
      return builder_.draw(inputs, site.guard, name, [&](Row row) {
        Masses masses;
        const Entry failure = attempt(site, row, [&] {
          masses = masses_of(site, values(row));
          return Entry();
        });
        return failure.is_sound() ? masses : Masses{{failure, 1}};
      });
    }
    return builder_.map(inputs, site.guard, [&](Row row) {
      return attempt(site, row, [&] {
        if (site.kind == Site::Kind::test) return row[0].value.truth() ? Entry() : dead;
        const Value value = apply(site.op, row[0].value, row.back().value, graph_.pool());
        if (value.is_inexact()) throw Stopped(StopReason::declined, "this number is inexact");
        return plain(value);
      });
    });
  }

  static Masses masses_of(const Site& site, std::span<const Value> inputs) {
    Masses masses;
    if (site.kind == Site::Kind::draw) {
      for (auto& [value, mass] : exact_masses(site.term->family, inputs))
        masses.emplace_back(plain(value), mass);
      return masses;
    }
    const Rational mass = exact_mass(site.term->family, inputs.first(inputs.size() - 1), inputs.back());
    if (mass > 0) masses.emplace_back(Entry(), mass);
    if (mass < 1) masses.emplace_back(dead, 1 - mass);
    return masses;
  }

  /// Many inputs are joined two at a time, so no table has more than two parents.
  View fold(const Site& site) {
    const bool is_list = site.kind == Site::Kind::table || site.kind == Site::Kind::gather;
    Entry start = site.kind == Site::Kind::conjunction ? plain(Value::of_truth(true)) : Entry();
    if (site.kind == Site::Kind::table) start = {Entry::Kind::list, Value::of_integer(-1)};
    if (site.kind == Site::Kind::gather) start = plain({0, site.value.size, site.value.kind});
    View all{std::nullopt, {start}};
    for (std::size_t i = 0; i < site.arity && std::ranges::any_of(all.entries, &Entry::is_sound); ++i) {
      all = builder_.map({&all, &view(graph_.input(site, i))}, site.guard, [&](Row row) {
        if (const auto unsound = first_unsound(row)) return *unsound;
        if (!is_list) return row[0] == start ? row[1] : row[0];
        const auto [place, is_new] = list_numbers_.try_emplace({row[0], row[1]}, std::ssize(lists_));
        if (is_new) lists_.emplace_back(row[0], row[1]);
        return Entry{Entry::Kind::list, Value::of_integer(place->second)};
      });
    }
    return all;
  }

  /// First which site it stands for in each state, and then each of those sites' values in its turn.
  View step(const Site& site, const ViewBuilder::Views& inputs) {
    std::vector<const Site*> others;
    std::map<const Site*, std::int64_t> numbers;
    const auto mark = [](std::int64_t number) { return plain({number, 0, Value::Kind::weights}); };
    View merged = builder_.map(inputs, site.guard, [&](Row row) {
      return attempt(site, row, [&] {
        const auto [value, other] = graph_.step(site, row[0].value, row.back().value);
        if (other == nullptr || other->kind == Site::Kind::constant)
          return plain(other ? other->value : value);
        if (numbers.try_emplace(other, std::ssize(others)).second) others.push_back(other);
        return mark(numbers[other]);
      });
    });
    const std::size_t nests = site.kind == Site::Kind::choose ? 1 : 0;
    if ((depth_ += nests) > max_nested_branches) {
      throw EndlessBranching(located(program_.position(*site.term),
                                     "branches on draws nest over 10000 deep here, "
                                     "so the runs may be infinitely many"));
    }
    for (const Site* other : others) {
      merged = builder_.map({&merged, &view(*other)}, site.guard, [here = mark(numbers[other])](Row row) {
        return row[0] == here ? row[1] : row[0];
      });
    }
    depth_ -= nests;
    return merged;
  }

  template <class Work>
  Entry attempt(const Site& site, Row row, Work work) {
    if (const auto unsound = first_unsound(row)) return *unsound;
    try {
      return work();
    } catch (const program::Fault& fault) {
      return trouble(InputError(program_.position(*site.term), fault.what()));
    } catch (const Stopped& stop) {
      if (stop.reason() != StopReason::declined) throw;
      return trouble(Stopped(stop.reason(), located(program_.position(*site.term), stop.what())));
    }
  }

  template <class Error>
  Entry trouble(const Error& error) {
    const auto [place, is_new] = trouble_numbers_.try_emplace(error.what(), std::ssize(troubles_));
    if (is_new) troubles_.push_back(std::make_exception_ptr(error));
    return {Entry::Kind::trouble, Value::of_integer(place->second)};
  }

  /// With each list spelled out.
  std::vector<Value> values(Row row) const {
    std::vector<Value> flat;
    for (std::vector<Entry> waiting(row.rbegin(), row.rend()); !waiting.empty();) {
      const Entry entry = waiting.back();
      waiting.pop_back();
      if (entry.kind == Entry::Kind::value) {
        if (flat.size() == program::max_result_size)
          throw Stopped(StopReason::declined, "the result is too large");
        flat.push_back(entry.value);
      } else if (entry.value.word >= 0) {
        waiting.insert(waiting.end(), {lists_[entry.value.word].second, lists_[entry.value.word].first});
      }
    }
    return flat;
  }

  const program::Program& program_;
  program::Graph graph_;
  std::unordered_map<const Site*, View> views_;
  ViewBuilder builder_;
  std::vector<std::pair<Entry, Entry>> lists_;  ///< Each is one list or value and then another; -1 is empty.
  std::map<std::pair<Entry, Entry>, std::int64_t> list_numbers_;
  std::vector<std::exception_ptr> troubles_;
  std::map<std::string, std::int64_t> trouble_numbers_;
  std::size_t depth_ = 0;
};

}  // namespace

ProgramNetwork program_network(const program::Program& program, const Budget& budget) {
  return program::on_new_stack([&] { return Compiler(program, budget).run(); });
}

ProgramNetwork table_network(const program::ExactTable& table) {
  ProgramNetwork made;
  std::vector<std::string> names;
  std::vector<Rational> masses;
  for (const auto& [outcome, mass] : table) {
    made.outcomes.emplace_back(outcome);
    names.push_back(outcome.text);
    masses.push_back(mass);
  }
  made.network.name = "story";
  made.result =
      made.network.add({"result",
                        share(std::move(names)),
                        {},
                        share(Table::from_rows(static_cast<std::uint32_t>(masses.size()), masses))});
  return made;
}

}  // namespace bayesat::reductions
