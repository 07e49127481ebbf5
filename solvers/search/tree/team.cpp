#include "bayesat/search/tree/team.hpp"

#include <algorithm>

namespace bayesat::search {
namespace {

std::size_t bytes_of(const Job& job) {
  // Growing a vector holds it one and a half times.
  std::size_t bytes = 2 * (sizeof(Block) * job.blocks.capacity() + sizeof(Frame) * job.frames.capacity());
  for (const Frame& frame : job.frames) bytes += 2 * sizeof(mp_limb_t) * frame.sum.limbs();
  return bytes;
}

}  // namespace

Team::Team(Problem problem, Advice advice, const Options& options, unsigned threads, std::size_t memory)
    : instance_(std::move(problem), std::move(advice), options),
      memory_(memory - std::min(memory, instance_.bytes())),
      cache_(options.cache_bytes.value_or(memory_ / 2), threads > 1),
      workers_(threads),
      members_(threads) {
  ready_.push_back(&jobs_.emplace_back(whole_job(instance_)));
}

void Team::run(std::uint64_t steps, const Budget& budget) {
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

void Team::work(Member& member) {
  while ((member.job = next_job()) != nullptr) {
    if (!member.searcher) {
      member.searcher = std::make_unique<Searcher>(instance_, cache_, [&] { return poll(member); });
    }
    put_down(*member.job, member.searcher->run(*member.job));
  }
}

Job* Team::next_job() {
  std::unique_lock lock(mutex_);
  wants_work_ = ++idle_ > ready_.size();
  changed_.wait(lock, [&] { return paused_ || !ready_.empty(); });
  --idle_;
  if (paused_) return nullptr;
  Job* const job = ready_.front();
  ready_.pop_front();
  return job;
}

void Team::put_down(Job& job, Searcher::Halt halt) {
  const std::scoped_lock lock(mutex_);
  has_model_ = has_model_ || !job.model.empty();
  if (halt == Searcher::Halt::paused) {
    ready_.push_back(&job);
  } else if (halt == Searcher::Halt::needs_helper) {
    Job& helper = *job.stack().back().helper;
    helper.waiter = &job;
    if (helper.finished) collect(job);
  } else {
    job.finished = true;
    if (job.is_whole) paused_ = true;
    if (job.waiter != nullptr) collect(*job.waiter);
  }
  if (paused_) changed_.notify_all();
}

/// Gives a job its helper's result as a second branch with nothing left in it, and makes it ready.
void Team::collect(Job& job) {
  Frame& frame = job.stack().back();
  frame.stage = Frame::Stage::second;
  frame.product.reset(true);
  frame.product *= frame.helper->result();
  jobs_.remove_if([&](const Job& other) { return &other == frame.helper; });
  frame.helper = nullptr;
  ready_.push_front(&job);
}

bool Team::poll(Member& member) {
  Searcher& searcher = *member.searcher;
  const std::uint64_t steps = searcher.steps() - std::exchange(member.reported_steps, searcher.steps());
  const std::size_t bytes = searcher.bytes() + bytes_of(*member.job);
  if ((bytes_ += bytes - std::exchange(member.reported_bytes, bytes)) > memory_ / 2) {
    pause(StopReason::memory_limit);
  } else if (const auto reason = budget_->stop_reason();
             reason || (steps_left_ -= static_cast<std::int64_t>(steps)) < 0) {
    pause(reason);
  } else if (wants_work_) {
    const std::scoped_lock lock(mutex_);
    std::list<Job> helper(1);
    if (idle_ > ready_.size() && searcher.share(helper.front())) {
      ready_.push_back(&helper.front());
      jobs_.splice(jobs_.end(), helper);
      changed_.notify_one();
    }
    wants_work_ = idle_ > ready_.size();
  }
  return !paused_;
}

void Team::pause(std::optional<StopReason> reason) {
  const std::scoped_lock lock(mutex_);
  if (!stopped_) stopped_ = reason;
  paused_ = true;
  changed_.notify_all();
}

void Team::add_to(Statistics& statistics) const {
  for (const Member& member : members_) {
    if (member.searcher) member.searcher->add_to(statistics);
  }
  statistics.cache_evictions += cache_.evictions();
}

}  // namespace bayesat::search
