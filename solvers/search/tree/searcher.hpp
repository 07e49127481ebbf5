// One thread's search: exhaustive DPLL with component caching (Bacchus, Dalmao and Pitassi, 2003). It decides
// a variable, propagates, and splits what is left into components that share no variable. Each is looked up
// in the component cache, or else searched in the same way. What is built from the results is the Builder's
// affair.
#pragma once

#include <functional>
#include <list>

#include "bayesat/search/count/tabulator.hpp"
#include "bayesat/search/sat/witness.hpp"
#include "bayesat/search/statistics.hpp"
#include "bayesat/search/tree/branching.hpp"
#include "bayesat/search/tree/component_cache.hpp"
#include "bayesat/search/tree/splitter.hpp"
#include "bayesat/search/tree/task.hpp"

namespace bayesat::search {

enum class Halt {
  finished,
  paused,
  needs_helper,  ///< For the second branch of the top frame.
};

template <Builder B>
class Searcher {
 public:
  /// `may_continue` is asked every so many steps whether to go on.
  Searcher(const Instance& instance, B& builder, ComponentCache& cache, std::function<bool()> may_continue);

  Halt run(Task<B>& task);
  /// From within `may_continue`: appends a task for the largest second branch that is yet to start, if one
  /// looks worth it.
  bool share(std::list<Task<B>>& tasks);

  std::uint64_t steps() const;
  void add_to(Statistics& statistics) const;
  std::size_t bytes() const;

 private:
  static constexpr std::uint64_t steps_per_poll = 1 << 14;
  /// Where conflicts are rare, as in configuration models, old ones should not steer the search for ever.
  static constexpr std::uint64_t decisions_per_decay = 32;

  void resume(Task<B>& task);
  Halt search();
  bool goes_on();
  bool is_root() const { return task_->is_whole && task_->depth == 1; }
  Frame<B>& top() { return task_->frames[task_->depth - 1]; }

  void open(const Part& part);
  bool try_second_branch(Frame<B>& frame);
  Witness::Outcome find_witness(const Frame<B>& frame, bool consistent);
  bool has_active_dropped_gate(const Frame<B>& frame) const;
  void refute(Frame<B>& frame);
  bool expand(Frame<B>& frame);
  void forget_pieces(const Frame<B>& frame);
  void retract(const Frame<B>& frame);
  bool look_up(Component component, typename B::Product& product);
  void close_branch(Frame<B>& frame);
  void close();

  const Instance& instance_;
  const Options& options_;
  B& builder_;
  ComponentCache& cache_;
  std::function<bool()> may_continue_;
  Propagator propagator_;
  Witness witness_;
  Splitter splitter_;
  Brancher brancher_;
  Tabulator tabulator_;
  ComponentKey key_;
  typename B::Value found_;
  Task<B>* task_ = nullptr;
  std::uint64_t next_poll_ = 0;
  Statistics statistics_;
};

}  // namespace bayesat::search
