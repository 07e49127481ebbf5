// The views of a program's conditions and result, as findings and vertices to ask about.
#include "bayesat/reductions/program_network.hpp"

#include <algorithm>
#include <cassert>
#include <set>

#include "bayesat/program/deep.hpp"
#include "bayesat/reductions/program/compiler.hpp"

namespace bayesat::reductions {
namespace {

using program::Outcome;
using program::Site;

class NetworkAssembler {
 public:
  explicit NetworkAssembler(SiteCompiler& compiler) : compiler_(compiler), builder_(compiler.builder) {}

  ProgramNetwork run() {
    View never = View::constant(unreached_entry);
    View& result = add_checks(compiler_.graph.effect()) ? compiler_.view(compiler_.graph.result()) : never;
    add_result(result);
    for (const View* check : checks_) add_finding(*check);
    if (compiler_.reading != nullptr) add_densities();
    checks_.push_back(&result);
    if (std::ranges::any_of(checks_, &View::has_error)) add_status();
    made_.network = std::move(builder_.network);
    made_.network.name = "story";
    return std::move(made_);
  }

 private:
  /// Returns false after a check that no run passes.
  bool add_checks(const Site& effect) {
    if (program::stack_is_low()) return program::on_new_stack([&] { return add_checks(effect); });
    if (effect.kind != Site::Kind::sequence)
      return checks_.emplace_back(&compiler_.view(effect))->may_be_sound();
    for (std::size_t i = 0; i < effect.arity; ++i) {
      if (!add_checks(compiler_.graph.input(effect, i))) return false;
    }
    return true;
  }

  void add_finding(const View& check) {
    const auto passing = static_cast<std::size_t>(std::ranges::count_if(check.entries, &Entry::is_sound));
    if (passing == check.entries.size()) return;
    if (passing == 1) {
      assert(check.scope.size() == 1);
      const auto state = std::ranges::find_if(check.entries, &Entry::is_sound) - check.entries.begin();
      return made_.findings.push_back({check.scope[0], State{static_cast<std::uint32_t>(state)}});
    }
    Function rule;
    for (const Entry& entry : check.entries)
      rule.results.push_back(entry.is_sound() ? true_state : false_state);
    made_.findings.push_back(
        {builder_.add("condition", {"false", "true"}, check.scope, std::move(rule)), true_state});
  }

  void add_result(const View& result) {
    std::vector<std::optional<Outcome>> outcomes;
    outcomes.reserve(result.entries.size());
    for (const Entry& entry : result.entries) {
      outcomes.push_back(entry.is_sound()
                             ? std::optional(Outcome::of(compiler_.entry_pool.values({&entry, 1})))
                             : std::nullopt);
    }
    std::set states(outcomes.begin(), outcomes.end());
    for (const bool truth : {false, true}) {  // So that a question can always ask for true.
      const auto value = program::Value::of_truth(truth);
      if (*states.rbegin() && (*states.rbegin())->is_boolean()) states.insert(Outcome::of({&value, 1}));
    }
    made_.outcomes.assign(states.begin(), states.end());
    std::vector<std::string> names;
    names.reserve(made_.outcomes.size());
    for (const auto& outcome : made_.outcomes) names.push_back(outcome ? outcome->text : "undefined");
    Function rule;
    for (const auto& outcome : outcomes) {
      const auto place = std::lower_bound(made_.outcomes.begin(), made_.outcomes.end(), outcome);
      rule.results.push_back(State{static_cast<std::uint32_t>(place - made_.outcomes.begin())});
    }
    made_.result = builder_.add("result", std::move(names), result.scope, std::move(rule));
  }

  void add_densities() {
    View total = View::constant(Entry());
    for (View* check : checks_) {
      View count = builder_.map({check}, nullptr, [](Entries row) {
        return row[0].is_sound() ? row[0] : unreached_entry;  // The findings rule these states out.
      });
      total = builder_.map({&total, &count}, nullptr, [](Entries row) {
        return first_unsound(row).value_or(
            Entry::numbered(Entry::Kind::met, row[0].value.word + row[1].value.word));
      });
    }
    builder_.settle(total);
    if (total.scope.empty()) return;
    made_.densities = total.scope[0];
    for (const Entry& entry : total.entries) made_.density_counts.push_back(entry.value.word);
    made_.reading = compiler_.graph.program().position(*compiler_.reading);
  }

  void add_status() {
    View status = View::constant(Entry());
    for (View* check : checks_) {
      status = builder_.map({&status, check}, nullptr,
                            [](Entries row) { return first_unsound(row).value_or(Entry()); });
    }
    builder_.settle(status);
    for (const Entry& entry : status.entries) made_.errors.push_back(compiler_.entry_pool.error(entry));
    if (!status.scope.empty()) {
      made_.status = status.scope[0];
    } else if (made_.errors[0]) {
      std::rethrow_exception(made_.errors[0]);
    }
  }

  SiteCompiler& compiler_;
  ViewBuilder& builder_;
  ViewBuilder::Views checks_;  ///< The effects that every run reaches, in order.
  ProgramNetwork made_;
};

ProgramNetwork network_as_written(const program::Program& program, const ReductionLimits& limits,
                                  const Budget& budget) {
  for (Rational unit = 1;;) {
    SiteCompiler compiler(program, limits, unit, budget);
    ProgramNetwork made = NetworkAssembler(compiler).run();
    if (compiler.largest_density <= unit) return made;
    unit = 2 * compiler.largest_density;
  }
}

}  // namespace

ProgramNetwork program_network(const program::Program& program, const ReductionLimits& limits,
                               const Budget& budget) {
  if (program::stack_is_low())
    return program::on_new_stack([&] { return program_network(program, limits, budget); });
  if (const std::optional<program::Program> merged = merge_calls(program)) {
    try {
      return network_as_written(*merged, limits, budget);
    } catch (const Unreduced&) {  // NOLINT(bugprone-empty-catch)
      // Apart, the arguments may be constants that end the recursion.
    }
  }
  return network_as_written(program, limits, budget);
}

ProgramNetwork table_network(const program::ExactTable& table) {
  ProgramNetwork made{.is_table = true};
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
