#pragma once

#include <algorithm>

#include "bayesat/search/tree/searcher_impl.hpp"
#include "bayesat/search/tree/team.hpp"

namespace bayesat::search {

template <Builder B>
std::size_t bytes_of(const Task<B>& task) {
  // Growing a vector holds it one and a half times.
  std::size_t bytes =
      2 * (sizeof(Block) * task.blocks.capacity() + sizeof(Frame<B>) * task.frames.capacity());
  for (const Frame<B>& frame : task.frames) bytes += 2 * sizeof(std::uint64_t) * frame.sum.heap_words();
  return bytes;
}

template <Builder B>
Team<B>::Team(Problem problem, Heuristics heuristics, const Options& options, unsigned threads,
              std::size_t memory)
    : instance_(std::move(problem), std::move(heuristics), options),
      builder_(instance_),
      memory_(memory - std::min(memory, instance_.bytes())),
      cache_(options.cache_bytes.value_or(memory_ / 2), threads > 1),
      workers_(threads),
      members_(threads) {
  ready_.push_back(&tasks_.emplace_back(instance_.incidence.whole()));
  tasks_.front().is_whole = true;
}

template <Builder B>
void Team<B>::run(std::uint64_t steps, const Budget& budget) {
  budget_ = &budget;
  steps_left_ = static_cast<std::int64_t>(steps * members_.size());
  paused_ = false;
  workers_.for_each(members_.size(), [&](std::size_t i) {
    try {
      work(members_[i]);
    } catch (...) {
      pause(std::nullopt);
      throw;
    }
  });
  if (stopped_ && !finished()) throw Stopped(*stopped_);
}

template <Builder B>
void Team<B>::work(Member& member) {
  while ((member.task = next_task()) != nullptr) {
    if (!member.searcher) {
      member.searcher =
          std::make_unique<Searcher<B>>(instance_, builder_, cache_, [&] { return poll(member); });
    }
    hand_back(*member.task, member.searcher->run(*member.task));
  }
}

template <Builder B>
Task<B>* Team<B>::next_task() {
  std::unique_lock lock(mutex_);
  wants_work_ = ++idle_ > ready_.size();
  changed_.wait(lock, [&] { return paused_ || !ready_.empty(); });
  --idle_;
  if (paused_) return nullptr;
  Task<B>* const task = ready_.front();
  ready_.pop_front();
  return task;
}

template <Builder B>
void Team<B>::hand_back(Task<B>& task, Halt halt) {
  const std::scoped_lock lock(mutex_);
  has_model_ = has_model_ || !task.model.empty();
  if (halt == Halt::paused) {
    ready_.push_back(&task);
  } else if (halt == Halt::needs_helper) {
    Task<B>& helper = *task.stack().back().helper;
    helper.waiter = &task;
    if (helper.finished) collect(task);
  } else {
    task.finished = true;
    if (task.is_whole) paused_ = true;
    if (task.waiter != nullptr) collect(*task.waiter);
  }
  if (paused_) changed_.notify_all();
}

/// Gives a task its helper's result as a second branch with that one factor, and makes it ready.
template <Builder B>
void Team<B>::collect(Task<B>& task) {
  Frame<B>& frame = task.stack().back();
  frame.stage = Stage::second;
  builder_.start(frame.product, {task.component(frame.part)});
  builder_.multiply(frame.product, task.component(frame.part), frame.helper->result(), Source::search);
  tasks_.remove_if([&](const Task<B>& other) { return &other == frame.helper; });
  frame.helper = nullptr;
  ready_.push_front(&task);
}

template <Builder B>
bool Team<B>::poll(Member& member) {
  Searcher<B>& searcher = *member.searcher;
  const std::uint64_t steps = searcher.steps() - std::exchange(member.reported_steps, searcher.steps());
  std::size_t bytes = searcher.bytes() + bytes_of(*member.task);
  if constexpr (requires { builder_.bytes(); }) bytes += builder_.bytes();
  if ((bytes_ += bytes - std::exchange(member.reported_bytes, bytes)) > memory_ / 2) {
    pause(StopReason::memory_limit);
  } else if (const auto reason = budget_->stop_reason();
             reason || (steps_left_ -= static_cast<std::int64_t>(steps)) < 0) {
    pause(reason);
  } else if (wants_work_) {
    const std::scoped_lock lock(mutex_);
    if (idle_ > ready_.size() && searcher.share(tasks_)) {
      ready_.push_back(&tasks_.back());
      changed_.notify_one();
    }
    wants_work_ = idle_ > ready_.size();
  }
  return !paused_;
}

template <Builder B>
void Team<B>::pause(std::optional<StopReason> reason) {
  const std::scoped_lock lock(mutex_);
  if (!stopped_) stopped_ = reason;
  paused_ = true;
  changed_.notify_all();
}

template <Builder B>
void Team<B>::add_to(Statistics& statistics) const {
  for (const Member& member : members_) {
    if (member.searcher) member.searcher->add_to(statistics);
  }
  statistics.cache_evictions += cache_.evictions();
}

}  // namespace bayesat::search
