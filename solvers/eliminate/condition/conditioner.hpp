// One thread's walk through the conditioning tree: fix a variable, propagate, split, and remember each
// component's value. The stack is explicit, so depth costs only memory.
//
// Threads never hand each other work. All walk the same tree, each newcomer to a component starts with a
// different branch, and what one finishes the others find in the cache.
#pragma once

#include <unordered_set>

#include "bayesat/eliminate/condition/brancher.hpp"
#include "bayesat/eliminate/condition/cache.hpp"
#include "bayesat/eliminate/contract/planner.hpp"

namespace bayesat::eliminate {

/// What the threads over one model have in common. The hashes here steer work, and decide no value.
template <class Algebra>
struct SharedSearch {
  SharedSearch(const Model& whole, const Algebra& numbers, std::size_t cache_bytes)
      : model(whole), algebra(numbers), cache(cache_bytes) {}

  const Model& model;
  const Algebra& algebra;
  ComponentCache<Algebra> cache;
  BranchingHints hints;
  bool eager = false;  ///< Whether each component is priced on sight, and sliced until it fits.
  std::mutex mutex;
  std::unordered_set<std::size_t> being_contracted;
};

template <class Algebra>
class Conditioner {
 public:
  using Value = typename Algebra::Value;

  Conditioner(SharedSearch<Algebra>& shared, const Context& context);

  /// The model's value, or nothing if that takes more than about `seconds`' worth of steps.
  std::optional<Value> walk(double seconds);

 private:
  struct Frame {
    std::size_t component = 0;
    std::string key;
    std::size_t hash = 0;
    Var variable = absent;
    std::uint32_t first_state = 0, states = 1, states_done = 0;
    std::size_t trail_size = 0, first_child = 0, next_child = 0;
    Value total, product;
    double start = 0;        ///< The walk's time when the frame was entered.
    double next_review = 0;  ///< The time spent here at which contracting is next considered.
  };

  Frame& top() { return frames_[depth_ - 1]; }
  void enter(std::size_t component);
  void start_branch();
  void split();
  void leave(std::size_t depth, const Value& value);
  void review();
  bool consider_contracting(std::size_t depth);
  void report_progress() const;

  SharedSearch<Algebra>& shared_;
  const Context& context_;
  Trail trail_;
  Components components_;
  Brancher brancher_;
  SubproblemBuilder builder_;
  std::vector<Frame> frames_;  ///< Kept past depth_, for their allocations. The first is the whole model.
  std::size_t depth_ = 0;
  double now_ = 0;       ///< Counted steps, as seconds.
  double planning_ = 0;  ///< The part of that spent on plans which led to nothing.
};

}  // namespace bayesat::eliminate
