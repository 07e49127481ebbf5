// One search, on any number of threads, that can be paused.
//
// An idle thread is given the largest second branch that a busy one has yet to start, as a helper task. A
// task that needs its helper's result too soon is suspended, and the thread that finishes the helper resumes
// it. So no thread waits while there is work, and none needs another to be running.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <list>
#include <memory>
#include <mutex>

#include "bayesat/base/workers.hpp"
#include "bayesat/search/tree/searcher.hpp"

namespace bayesat::search {

template <Builder B>
class Team {
 public:
  /// Takes at most `memory` bytes.
  Team(Problem problem, Heuristics heuristics, const Options& options, unsigned threads, std::size_t memory);

  /// Searches for about `steps` more on each thread. Throws Stopped, and stays as it is after a pause.
  void run(std::uint64_t steps, const Budget& budget);

  const Instance& instance() const { return instance_; }
  B& builder() { return builder_; }
  /// The unfinished tasks and the results that are yet to be collected: the whole first, helpers after those
  /// that they help.
  const std::list<Task<B>>& tasks() const { return tasks_; }
  bool finished() const { return tasks_.front().finished; }
  /// Without the problem's scale.
  const typename B::Value& result() const { return tasks_.front().result(); }
  bool has_model() const { return has_model_; }
  void add_to(Statistics& statistics) const;

 private:
  struct Member {
    std::unique_ptr<Searcher<B>> searcher;
    Task<B>* task = nullptr;
    std::uint64_t reported_steps = 0;
    std::size_t reported_bytes = 0;
  };

  void work(Member& member);
  Task<B>* next_task();
  void hand_back(Task<B>& task, Halt halt);
  void collect(Task<B>& task);
  bool poll(Member& member);
  void pause(std::optional<StopReason> reason);

  Instance instance_;
  B builder_;
  std::size_t memory_;
  ComponentCache cache_;
  Workers workers_;
  std::vector<Member> members_;
  const Budget* budget_ = nullptr;
  std::atomic<std::int64_t> steps_left_ = 0;
  std::atomic<std::size_t> bytes_ = 0;
  std::atomic<bool> paused_ = false;
  std::atomic<bool> wants_work_ = false;

  std::mutex mutex_;  ///< For all that follows.
  std::condition_variable changed_;
  std::list<Task<B>> tasks_;
  std::deque<Task<B>*> ready_;
  std::size_t idle_ = 0;
  bool has_model_ = false;
  std::optional<StopReason> stopped_;
};

}  // namespace bayesat::search
