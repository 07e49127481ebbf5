#include "bayesat/eliminate/condition/conditioner.hpp"

#include <cmath>

#include "bayesat/eliminate/maximal.hpp"

namespace bayesat::eliminate {
namespace {

constexpr double seconds_per_step = 5e-9;
constexpr double seconds_between_reviews = 50e-6;

/// Pricing a component costs about as much as splitting it this many times.
constexpr double splits_per_plan = 60;
constexpr double planning_share_of_search = 0.1;

}  // namespace

template <class Algebra>
Conditioner<Algebra>::Conditioner(SharedSearch<Algebra>& shared, const Context& context)
    : shared_(shared),
      context_(context),
      trail_(shared.model),
      components_(shared.model),
      brancher_(shared.hints, components_, trail_),
      builder_(shared.model) {}

template <class Algebra>
std::optional<typename Algebra::Value> Conditioner<Algebra>::walk(double seconds) {
  frames_.resize(1);
  depth_ = 1;
  split();
  for (double next_review = 0;;) {
    now_ += seconds_per_step * static_cast<double>(trail_.take_steps());
    if (now_ >= next_review) {
      if (now_ > seconds) return std::nullopt;
      review();
      next_review = now_ + seconds_between_reviews + seconds_per_step * static_cast<double>(depth_);
    }
    Frame& frame = top();
    if (frame.next_child < components_.count() && !Algebra::is_zero(frame.product)) {
      enter(frame.next_child++);
      continue;
    }
    if (depth_ == 1) return std::move(frame.product);
    if (frame.states_done == 0) {
      std::swap(frame.total, frame.product);
    } else {
      Algebra::add(frame.total, frame.product, shared_.algebra.role(frame.variable));
    }
    if (++frame.states_done < frame.states) {
      trail_.undo_to(frame.trail_size);
      components_.pop_to(frame.first_child);
      start_branch();
    } else {
      shared_.cache.store({frame.key, frame.hash}, frame.total);
      leave(depth_ - 1, frame.total);
    }
  }
}

template <class Algebra>
void Conditioner<Algebra>::enter(std::size_t component) {
  if (depth_ == frames_.size()) frames_.emplace_back();
  Frame& frame = frames_[depth_];
  components_.write_key(components_[component], frame.key);
  frame.hash = std::hash<std::string>()(frame.key);
  if (shared_.cache.find({frame.key, frame.hash},
                         [&](const Value& value) { Algebra::multiply(top().product, value); }))
    return;
  ++depth_;
  frame.component = component;
  frame.variable = absent;
  frame.states_done = 0;
  frame.trail_size = trail_.size();
  frame.first_child = components_.count();

  frame.start = now_;
  frame.next_review =
      4 * splits_per_plan * seconds_per_step * static_cast<double>(components_[component].size() + 20);
  if (shared_.eager && consider_contracting(depth_ - 1)) return;
  const Branch branch = brancher_.choose(components_[component], frame.hash, frame.variable);
  frame.variable = branch.variable;
  frame.first_state = branch.first_state;
  frame.states = branch.variable == absent ? 1 : shared_.model.states(branch.variable);
  if (branch.variable != absent) return start_branch();
  if (branch.possible) return split();
  frame.product = Value();
}

template <class Algebra>
void Conditioner<Algebra>::start_branch() {
  Frame& frame = top();
  ++context_.statistics.branches;
  const std::uint32_t state = (frame.first_state + frame.states_done) % frame.states;
  if (trail_.assume(frame.variable, state)) {
    split();
  } else {
    frame.product = Value();
  }
}

template <class Algebra>
void Conditioner<Algebra>::split() {
  Frame& frame = top();
  frame.next_child = components_.count();
  const Components::Remainder& remainder = components_.split(frame.component, trail_);
  frame.product = shared_.algebra.free_variables(remainder.free);
  for (const Source source : remainder.settled)
    Algebra::multiply(frame.product, shared_.algebra.entry(source));
  now_ += seconds_per_step * static_cast<double>(60 + 2 * components_[frame.component].size());
}

/// Ends the frame at `depth`, and all above it, with its value.
template <class Algebra>
void Conditioner<Algebra>::leave(std::size_t depth, const Value& value) {
  trail_.undo_to(frames_[depth].trail_size);
  components_.pop_to(frames_[depth].first_child);
  depth_ = depth;
  Algebra::multiply(top().product, value);
}

template <class Algebra>
void Conditioner<Algebra>::review() {
  context_.budget.check();
  if (components_.bytes() > context_.budget.memory() / 2 + (1 << 20)) throw Stopped(StopReason::memory_limit);
  report_progress();
  for (std::size_t depth = 1; depth < depth_ && planning_ < planning_share_of_search * now_; ++depth) {
    if (now_ - frames_[depth].start >= frames_[depth].next_review && consider_contracting(depth)) return;
  }
}

template <class Algebra>
bool Conditioner<Algebra>::consider_contracting(std::size_t depth) {
  Frame& frame = frames_[depth];
  const Key key{frame.key, frame.hash};
  if (shared_.cache.find(key, [&](const Value& value) { leave(depth, value); })) return true;

  const double spent = now_ - frame.start;
  const Algebra& algebra = shared_.algebra;
  const Subproblem subproblem = components_.subproblem(components_[frame.component], builder_);
  Wanted wanted = wanted_by(algebra, subproblem);
  wanted.only_if_it_fits = !shared_.eager;
  const PricedPlan priced =
      make_plan(subproblem, wanted, algebra.rates(subproblem), shared_.eager ? 0.02 : spent / 32, context_);
  // With one branch done, about half of the conditioning is paid for.
  double allowance =
      conditioning_seconds(subproblem, priced, context_.options) * (frame.states_done > 0 ? 4 : 1);
  if (shared_.eager && std::isfinite(allowance)) allowance = 0;
  frame.next_review = std::max(frame.next_review, std::min(allowance, 8 * spent));
  if (!priced.plan && spent == 0) {
    const Role role = std::ranges::max(wanted.roles);
    frame.variable = subproblem.variables[best_slice(
        subproblem, priced.order, [&](std::uint32_t variable) { return wanted.roles[variable] == role; })];
  }
  if (spent < allowance) {
    planning_ += priced.order.search_seconds +
                 (priced.plan ? 0.3e-6 * static_cast<double>(priced.plan->schedule.entries.size()) : 0);
    return false;
  }

  frame.next_review = 2 * spent;
  if (const std::scoped_lock lock(shared_.mutex); !shared_.being_contracted.insert(frame.hash).second)
    return false;
  std::optional<Value> value;
  try {
    value = std::move(algebra.contract(subproblem, *priced.plan, context_)[0][0]);
  } catch (const DoesNotFit&) {
    return false;
  }
  shared_.cache.store(key, *value);
  now_ += priced.seconds;
  leave(depth, *value);
  const std::scoped_lock lock(shared_.mutex);
  shared_.being_contracted.erase(frame.hash);
  return true;
}

template <class Algebra>
void Conditioner<Algebra>::report_progress() const {
  if (now_ < 0.5) return;
  double done = 0, share = 1;
  for (std::size_t depth = 1; depth < depth_ && share > 1e-3; ++depth) {
    share /= frames_[depth].states;
    done += share * frames_[depth].states_done;
  }
  context_.budget.report("conditioning", done);
}

template class Conditioner<Approximate>;
template class Conditioner<Exact>;
template class Conditioner<Maximal>;

}  // namespace bayesat::eliminate
