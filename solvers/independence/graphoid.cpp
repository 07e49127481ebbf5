#include "bayesat/independence/graphoid.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <limits>
#include <queue>
#include <stdexcept>

#include "bayesat/independence/fewest_steps.hpp"

namespace bayesat::independence {
namespace {

/// Two bits a variable.
using Code = std::uint32_t;
constexpr std::uint32_t never = std::numeric_limits<std::uint32_t>::max();
/// Past this, the search for the fewest steps is skipped. Only dense premises on many variables reach it.
constexpr std::size_t most_inferences = 2'000'000;

template <class Visit>
void for_each_part(VariableSet set, Visit visit) {
  for (VariableSet part = set; part != 0; part = (part - 1) & set) visit(part);
}

/// All that follows from the premises, each with the last step of its smallest proof tree.
class Closure {
 public:
  Closure(std::span<const Statement> premises, VariableSet variables, const Budget& budget)
      : variables_(variables), width_(std::bit_width(variables)), entries_(std::size_t{1} << 2 * width_) {
    for (const Statement& statement : premises) {
      if (statement.x != 0 && statement.y != 0) offer(statement, 0, {});
    }
    Pacer pacer(budget);
    while (!queue_.empty()) {
      const Code next = queue_.top().second;
      queue_.pop();
      if (entries_[next].position != never) continue;
      entries_[next].position = static_cast<std::uint32_t>(statements_.size());
      statements_.push_back(decoded(next));
      draw_conclusions(statements_.back());
      pacer.spend(256);
    }
  }

  /// The premises first, and each statement after those that its tree holds.
  const std::vector<Statement>& statements() const { return statements_; }
  std::uint32_t position(const Statement& statement) const { return entries_[code(statement)].position; }
  bool is_premise(std::uint32_t at) const { return entries_[code(statements_[at])].steps == 0; }

  /// The positions of the statements in a smallest tree, other than premises.
  std::vector<std::uint32_t> tree(const Statement& root) const {
    std::vector<std::uint32_t> found;
    for (std::vector<std::uint32_t> open{position(root)}; !open.empty();) {
      const std::uint32_t at = open.back();
      open.pop_back();
      if (is_premise(at) || std::ranges::count(found, at) > 0) continue;
      found.push_back(at);
      const Sources& from = entries_[code(statements_[at])].from;
      open.insert(open.end(), from.begin(), from.end());
    }
    return found;
  }

  /// Calls visit(first, second) for each way to infer a statement in one step; one source stands twice.
  template <class Visit>
  void for_each_inference(const Statement& result, Visit visit) const {
    const auto [x, z, y] = result;
    const auto from = [&](const Statement& first, const Statement& second) {
      if (position(first) != never && position(second) != never) visit(position(first), position(second));
    };
    from({y, z, x}, {y, z, x});
    for_each_part(variables_ & ~(x | z | y), [&](VariableSet w) { from({x, z, y | w}, {x, z, y | w}); });
    for_each_part(z, [&](VariableSet w) { from({x, z ^ w, y | w}, {x, z ^ w, y | w}); });
    for_each_part(y, [&](VariableSet w) {
      if (w != y) from({x, z, w}, {x, z | w, y ^ w});
    });
  }

 private:
  using Sources = std::array<std::uint32_t, 2>;
  struct Entry {
    std::uint32_t steps = never;
    std::uint32_t position = never;  ///< Set once `steps` is final.
    Sources from{};
  };

  Code code(const Statement& it) const { return (it.x | it.given) << width_ | it.y | it.given; }
  Statement decoded(Code bits) const {
    const VariableSet high = bits >> width_;
    const VariableSet low = bits ^ (high << width_);
    return {high & ~low, high & low, low & ~high};
  }

  void offer(const Statement& statement, std::uint32_t steps, Sources from) {
    assert((statement.x & statement.y) == 0 && ((statement.x | statement.y) & statement.given) == 0);
    Entry& entry = entries_[code(statement)];
    if (steps >= entry.steps) return;
    entry = {steps, never, from};
    queue_.emplace(steps, code(statement));
  }

  void draw_conclusions(const Statement& known) {
    const auto [x, z, y] = known;
    const Entry& own = entries_[code(known)];
    const auto alone = [&](const Statement& result) {
      offer(result, own.steps + 1, {own.position, own.position});
    };
    const auto together = [&](const Statement& partner, const Statement& result) {
      const Entry& other = entries_[code(partner)];
      if (other.position != never) offer(result, own.steps + other.steps + 1, {own.position, other.position});
    };
    alone({y, z, x});
    for_each_part(y, [&](VariableSet w) {
      alone({known.x, known.given, w});
      alone({known.x, known.given | (known.y ^ w), w});
    });
    for_each_part(variables_ & ~(x | z | y), [&](VariableSet w) {
      together({known.x, known.given | known.y, w}, {known.x, known.given, known.y | w});
    });
    for_each_part(z, [&](VariableSet w) {
      together({known.x, known.given ^ w, w}, {known.x, known.given ^ w, known.y | w});
    });
  }

  VariableSet variables_;
  unsigned width_;
  std::vector<Entry> entries_;
  std::vector<Statement> statements_;
  using Offer = std::pair<std::uint32_t, Code>;
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> queue_;
};

/// The inferences among the consequences, if they are few enough to hold.
std::optional<InferenceSystem> system_of(const Closure& closure, const Statement& goal) {
  InferenceSystem system;
  system.facts = static_cast<std::uint32_t>(closure.statements().size());
  system.goal = closure.position(goal);
  for (std::uint32_t at = 0; at < system.facts; ++at) {
    if (closure.is_premise(at)) {
      ++system.premises;
      continue;
    }
    closure.for_each_inference(closure.statements()[at], [&](std::uint32_t first, std::uint32_t second) {
      system.inferences.push_back({first, second, at});
    });
    if (system.inferences.size() > most_inferences) return std::nullopt;
  }
  return system;
}

/// Puts `steps` in an order in which each follows, after the premises that they use.
Derivation arranged(std::span<const Statement> premises, std::vector<Statement> steps) {
  std::vector<Statement> known(premises.begin(), premises.end());
  Derivation lines;
  while (!steps.empty()) {
    const auto next = std::ranges::find_if(steps, [&](const Statement& it) { return !!justify(known, it); });
    if (next == steps.end())
      throw std::logic_error("a step of the derivation follows from nothing before it");
    lines.push_back(*justify(known, *next));
    known.push_back(*next);
    steps.erase(next);
  }
  std::vector<bool> used(known.size());
  for (const Line& line : lines) {
    for (const std::size_t source : line.from) used[source] = true;
  }
  Derivation derivation;
  std::vector<std::size_t> numbers(known.size());
  for (std::size_t i = 0; i < known.size(); ++i) {
    numbers[i] = derivation.size();
    if (i >= premises.size()) {
      derivation.push_back(lines[i - premises.size()]);
      for (std::size_t& source : derivation.back().from) source = numbers[source];
    } else if (used[i]) {
      derivation.push_back({known[i], Axiom::premise, {}});
    }
  }
  return derivation;
}

}  // namespace

Proof prove(std::span<const Statement> premises, const Statement& goal, const Budget& budget) {
  VariableSet variables = goal.x | goal.given | goal.y;
  for (const Statement& statement : premises) variables |= statement.x | statement.given | statement.y;
  const Closure closure(premises, variables, budget);
  Proof proof;
  proof.consequences = closure.statements();
  if (std::ranges::count(premises, goal) > 0) {
    proof.derivation = {{goal, Axiom::premise, {}}};
  } else if (goal.x == 0 || goal.y == 0) {
    const bool direct = justify(premises, goal).has_value();
    proof.derivation = direct ? arranged(premises, {goal}) : arranged({}, {{goal.y, goal.given, 0}, goal});
  } else if (closure.position(goal) != never) {
    Steps steps{closure.tree(goal), false};
    if (const auto system = system_of(closure, goal)) steps = fewest_steps(*system, steps.facts, budget);
    proof.shortest = steps.fewest;
    std::ranges::sort(steps.facts);
    std::vector<Statement> statements;
    statements.reserve(steps.facts.size());
    for (const std::uint32_t at : steps.facts) statements.push_back(closure.statements()[at]);
    proof.derivation = arranged(premises, std::move(statements));
  }
  if (proof.derivation && first_flaw(premises, goal, *proof.derivation))
    throw std::logic_error("the derivation that was found does not pass its check");
  return proof;
}

}  // namespace bayesat::independence
