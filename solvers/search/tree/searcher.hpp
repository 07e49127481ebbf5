// One thread's search: branch, propagate, split into components, and remember their counts.
#pragma once

#include <functional>

#include "bayesat/search/count/tabulator.hpp"
#include "bayesat/search/sat/witness.hpp"
#include "bayesat/search/statistics.hpp"
#include "bayesat/search/trace.hpp"
#include "bayesat/search/tree/branching.hpp"
#include "bayesat/search/tree/cache.hpp"
#include "bayesat/search/tree/job.hpp"
#include "bayesat/search/tree/splitter.hpp"

namespace bayesat::search {

class Searcher {
 public:
  enum class Halt {
    finished,
    paused,
    needs_helper,  ///< For the second branch of the top frame.
  };

  /// `persist` is asked every so many steps whether to go on.
  Searcher(const Instance& instance, Cache& cache, std::function<bool()> persist);

  Halt run(Job& job);
  /// From within `persist`: makes `helper` a job for the largest second branch that is yet to start, if one
  /// looks worth it.
  bool share(Job& helper);

  std::uint64_t steps() const;
  void add_to(Statistics& statistics) const;
  std::size_t bytes() const;

 private:
  void take_up(Job& job);
  Halt search();
  bool persists();
  bool is_root() const { return job_->is_whole && job_->depth == 1; }
  Frame& top() { return job_->frames[job_->depth - 1]; }

  void open(const Part& part);
  bool try_second_branch(Frame& frame);
  Witness::Outcome find_witness(const Frame& frame, bool consistent);
  void refute(const Frame& frame);
  bool expand(Frame& frame);
  void forget_pieces(const Frame& frame);
  void retract(const Frame& frame);
  void weigh(Product& product);
  bool count_at_sight(Component component, Product& product);
  void close_branch(Frame& frame);
  void close();

  /// These follow the search for trace(), and are defined beside it.
  void note_branch();
  void note_refuted(const Frame& frame);
  void note_component(Event::Kind kind, Component component, const Tally& value);
  void note_end(const Tally& value);
  bool is_traced() const { return options_.events != nullptr; }

  const Instance& instance_;
  const Options& options_;
  Cache& cache_;
  std::function<bool()> persist_;
  Propagator propagator_;
  Witness witness_;
  Splitter splitter_;
  Brancher brancher_;
  Tabulator tabulator_;
  Key key_;
  Tally found_;
  Job* job_ = nullptr;
  std::uint64_t next_poll_ = 0;
  Statistics statistics_;
};

/// The job of counting the whole instance.
Job whole_job(const Instance& instance);

}  // namespace bayesat::search
