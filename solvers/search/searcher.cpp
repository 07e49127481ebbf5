#include "bayesat/search/searcher.hpp"

#include <algorithm>

#include "bayesat/search/tune.hpp"

namespace bayesat::search {
namespace {

constexpr std::uint64_t steps_per_poll = 1 << 14;

Job job_for(Component component) {
  Job job{.depth = 1, .blocks = {component.begin(), component.end()}};
  job.frames.push_back({.part = {0, component.size()}, .stage = Frame::Stage::between});
  job.frames.back().blocks_size = component.size();
  return job;
}

}  // namespace

Job whole_job(const Instance& instance) {
  Job job = job_for(instance.incidence.whole());
  job.is_whole = true;
  return job;
}

Searcher::Searcher(const Instance& instance, Cache& cache, std::function<bool()> persist)
    : instance_(instance),
      options_(instance.options),
      cache_(cache),
      persist_(std::move(persist)),
      propagator_(instance.problem.formula, options_.uses(Technique::learning)),
      witness_(instance.problem.formula, propagator_, [this] { return persists(); }),
      splitter_(instance.incidence, options_.uses(Technique::components)),
      brancher_(instance, witness_.activity()),
      tabulator_(instance),
      key_(instance.incidence) {}

Searcher::Halt Searcher::run(Job& job) {
  take_up(job);
  const Halt halt = search();
  if (halt != Halt::finished) {
    job.trail.assign(propagator_.trail().begin(), propagator_.trail().end());
    job.model = witness_.model();
  }
  propagator_.backtrack(0);
  return halt;
}

/// Replays the job's trail. Each literal that does not follow gets a level of its own, since it may have come
/// from a clause that only another thread has learned.
void Searcher::take_up(Job& job) {
  job_ = &job;
  witness_.adopt(job.model);
  std::size_t replayed = 0;
  const auto replay_to = [&](std::size_t end) {
    for (; replayed < end; ++replayed) {
      if (!propagator_.is_true(job.trail[replayed])) propagator_.decide(job.trail[replayed]);
    }
  };
  for (Frame& frame : job.stack()) {
    replay_to(frame.trail_size);
    frame.level = propagator_.level();
    frame.trail_size = propagator_.trail().size();
    frame.part.inherited = true;
    frame.steps = 0;
  }
  replay_to(job.trail.size());
  for (Part& part : job.pending) part.inherited = true;
}

Searcher::Halt Searcher::search() {
  while (job_->depth > 0) {
    if (!persists()) return Halt::paused;
    Frame& frame = top();
    if (frame.stage == Frame::Stage::between) {
      if (frame.helper != nullptr) return Halt::needs_helper;
      if (!try_second_branch(frame)) return Halt::paused;
    } else if (job_->pending.size() > frame.pending_size) {
      const Part part = job_->pending.back();
      job_->pending.pop_back();
      open(part);
    } else {
      close_branch(frame);
    }
  }
  return Halt::finished;
}

bool Searcher::persists() {
  if (steps() < next_poll_) return true;
  next_poll_ = steps() + steps_per_poll;
  return persist_();
}

/// Starts on a component, with the branch that the witness is in.
void Searcher::open(const Part& part) {
  ++statistics_.decisions;
  if (is_traced()) note_component(Event::Kind::component, job_->component(part), {});
  const Literal literal = witness_.model()[index(brancher_.choose(job_->component(part)))];
  if (job_->depth++ == job_->frames.size()) job_->frames.emplace_back();
  Frame& frame = top();
  frame.part = part;
  frame.stage = Frame::Stage::first;
  frame.second_literal = ~literal;
  frame.sum.assign(0);
  frame.helper = nullptr;
  frame.level = propagator_.level();
  frame.trail_size = propagator_.trail().size();
  frame.pending_size = job_->pending.size();
  frame.blocks_size = job_->blocks.size();
  frame.steps = steps();
  propagator_.decide(literal);
  expand(frame);
}

/// False if it was paused.
bool Searcher::try_second_branch(Frame& frame) {
  const bool is_whole = job_->is_whole && job_->depth == 1;
  // It counts as started, so that share() leaves it alone.
  frame.stage = Frame::Stage::second;
  const Witness::Outcome outcome = is_whole ? witness_.start() : witness_.assume(frame.second_literal);
  if (outcome == Witness::Outcome::found) expand(frame);
  if (outcome == Witness::Outcome::none && is_traced()) note_refuted(frame, is_whole);
  if (outcome == Witness::Outcome::none) close();
  if (outcome == Witness::Outcome::gave_up) frame.stage = Frame::Stage::between;
  return outcome != Witness::Outcome::gave_up;
}

/// Splits the current branch into a product, and leaves the factors that need a search pending.
void Searcher::expand(Frame& frame) {
  const Component component = job_->component(frame.part);
  const Clause assigned = propagator_.trail().subspan(frame.part.inherited ? 0 : frame.trail_size);
  if (job_->is_whole && job_->depth == 1) {
    splitter_.split_whole(component, assigned);
  } else {
    splitter_.split(component, assigned);
  }
  weigh(frame.product);
  if (is_traced()) note_branch();
  for (std::size_t i = splitter_.pieces(); i-- > 0;) {
    const Component piece = splitter_.piece(i);
    if (count_at_sight(piece, frame.product)) continue;
    job_->pending.push_back({job_->blocks.size(), job_->blocks.size() + piece.size()});
    job_->blocks.insert(job_->blocks.end(), piece.begin(), piece.end());
  }
}

/// Starts a product with the variables that the split has taken out.
void Searcher::weigh(Product& product) {
  product.reset(options_.uses(Technique::machine_words));
  if (!instance_.weights.empty()) {
    for (const Literal literal : splitter_.fixed()) {
      if (instance_.is_weighted(literal.variable())) product *= instance_.weights[literal.code()];
    }
  }
  std::size_t doublings = 0;
  for (const Variable variable : splitter_.freed()) {
    if (instance_.is_weighted(variable)) {
      product *= instance_.weight_sums[index(variable)];
    } else if (!instance_.problem.is_hidden(variable)) {
      ++doublings;
    }
  }
  product <<= doublings;
}

bool Searcher::count_at_sight(Component component, Product& product) {
  ++statistics_.components;
  const auto has_shown = [&](const Block& block) { return (block.bits & instance_.shown[block.word]) != 0; };
  if (std::ranges::none_of(instance_.incidence.variables_in(component), has_shown)) {
    if (is_traced()) note_component(Event::Kind::known, component, Tally(1));
    return true;
  }
  const bool caches = options_.uses(Technique::cache);
  if (caches) key_.assign(component);
  if (caches && cache_.find(key_, found_)) {
    ++statistics_.cache_hits;
  } else {
    const auto count = options_.uses(Technique::truth_tables) ? tabulator_.count(component) : std::nullopt;
    if (!count) return false;
    ++statistics_.truth_tables;
    found_.assign(static_cast<std::int64_t>(*count));
    if (caches) cache_.store(key_, found_);
  }
  if (is_traced()) note_component(Event::Kind::known, component, found_);
  product *= found_;
  return true;
}

void Searcher::close_branch(Frame& frame) {
  if (is_traced()) note_end(Tally(frame.product.value()));
  frame.sum += frame.product.total();
  propagator_.spend(60 + 2 * frame.sum.limbs());
  propagator_.backtrack(frame.level);
  job_->blocks.resize(frame.blocks_size);
  if (frame.stage == Frame::Stage::second) return close();
  frame.stage = Frame::Stage::between;
}

void Searcher::close() {
  const Frame& frame = top();
  if (--job_->depth == 0) return;
  if (is_traced()) note_end(frame.sum);
  if (options_.uses(Technique::cache)) {
    key_.assign(job_->component(frame.part));
    cache_.store(key_, frame.sum);
  }
  top().product *= frame.sum;
}

bool Searcher::share(Job& helper) {
  const auto is_free = [](const Frame& frame) {
    return frame.stage == Frame::Stage::first && frame.helper == nullptr;
  };
  const std::span<Frame> stack = job_->stack();
  const auto frame = std::ranges::find_if(stack, is_free);
  // The second branch is taken to be as large as the first, and must repay the copying.
  const std::uint64_t least =
      options_.first_round_steps.value_or(TUNE(share, 20000) + 10 * witness_.model().size());
  if (frame == stack.end() || steps() - frame->steps < least) return false;
  helper = job_for(job_->component(frame->part));
  helper.frames.front().second_literal = frame->second_literal;
  helper.frames.front().trail_size = frame->trail_size;
  helper.trail.assign(propagator_.trail().begin(), propagator_.trail().begin() + frame->trail_size);
  helper.model = witness_.model();
  frame->helper = &helper;
  return true;
}

std::uint64_t Searcher::steps() const {
  return propagator_.steps() + splitter_.steps() + brancher_.steps() + tabulator_.steps();
}

void Searcher::add_to(Statistics& statistics) const {
  statistics.decisions += statistics_.decisions;
  statistics.conflicts += witness_.conflicts();
  statistics.components += statistics_.components;
  statistics.cache_hits += statistics_.cache_hits;
  statistics.truth_tables += statistics_.truth_tables;
}

std::size_t Searcher::bytes() const {
  return propagator_.bytes() + 4 * instance_.problem.size() + 96 * std::size_t{instance_.incidence.variables};
}

}  // namespace bayesat::search
