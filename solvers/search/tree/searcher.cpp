#include "bayesat/search/tree/searcher.hpp"

#include <algorithm>

namespace bayesat::search {
namespace {

constexpr std::uint64_t steps_per_poll = 1 << 14;
/// Where conflicts are rare, old ones should not steer the search for ever.
constexpr std::uint64_t decisions_per_decay = 32;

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
      splitter_(instance.incidence, instance.gates),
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

/// Replays the job's trail exactly. A literal that came from a learned clause gets a level of its own, since
/// this thread may not have that clause.
void Searcher::take_up(Job& job) {
  job_ = &job;
  witness_.adopt(job.model);
  propagator_.use_learned(false);
  // The search for a first model finds facts, which stay with a thread, so every later trail must have them.
  const bool are_facts = is_root();
  std::size_t replayed = 0;
  const auto replay_to = [&](std::size_t end) {
    for (; replayed < end; ++replayed) {
      const Literal literal = job.trail[replayed];
      if (!propagator_.is_true(literal)) are_facts ? propagator_.fix(literal) : propagator_.decide(literal);
    }
  };
  for (Frame& frame : job.stack()) {
    replay_to(frame.trail_size);
    frame.level = propagator_.level();
    frame.steps = 0;
  }
  replay_to(job.trail.size());
}

Searcher::Halt Searcher::search() {
  while (job_->depth > 0) {
    if (!persists()) return Halt::paused;
    Frame& frame = top();
    if (frame.stage == Frame::Stage::between) {
      if (frame.helper != nullptr) return Halt::needs_helper;
      if (!try_second_branch(frame)) return Halt::paused;
    } else if (job_->pending.size() > frame.pending_size && !frame.product.is_zero()) {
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
  if (++statistics_.decisions % decisions_per_decay == 0) witness_.activity().decay();
  if (is_traced()) note_component(Event::Kind::component, job_->component(part), {});
  const bool has_witness = top().branch_has_witness;
  const Variable variable = brancher_.choose(job_->component(part));
  const Literal literal = has_witness ? witness_.model()[index(variable)] : positive(variable);
  if (job_->depth++ == job_->frames.size()) job_->frames.emplace_back();
  Frame& frame = top();
  frame.part = part;
  frame.stage = Frame::Stage::first;
  frame.has_witness = frame.branch_has_witness = has_witness;
  frame.second_literal = ~literal;
  frame.sum.assign(0);
  frame.helper = nullptr;
  frame.level = propagator_.level();
  frame.trail_size = propagator_.trail().size();
  frame.pending_size = job_->pending.size();
  frame.blocks_size = job_->blocks.size();
  frame.steps = steps();
  propagator_.use_learned(has_witness);
  if (propagator_.decide(literal)) {
    expand(frame);
  } else {
    propagator_.backtrack(frame.level);
    frame.stage = Frame::Stage::between;
  }
}

/// A witness is sought only if the branch needs a search: half of them end in the cache. False if it was
/// paused.
bool Searcher::try_second_branch(Frame& frame) {
  frame.stage = Frame::Stage::second;
  propagator_.use_learned(frame.has_witness);
  const bool consistent = is_root() || propagator_.decide(frame.second_literal);
  const bool is_expanded = consistent && !is_traced();
  if (is_expanded && expand(frame)) {
    close_branch(frame);
    return true;
  }
  const std::size_t assigned = propagator_.trail().size();
  const Witness::Outcome outcome = find_witness(frame, consistent);
  frame.branch_has_witness = outcome == Witness::Outcome::found;
  if (outcome == Witness::Outcome::none) {
    refute(frame);
  } else if (outcome == Witness::Outcome::paused) {
    retract(frame);
    frame.stage = Frame::Stage::between;
  } else if (!is_expanded || propagator_.trail().size() > assigned) {
    forget_pieces(frame);
    expand(frame);
  }
  return outcome != Witness::Outcome::paused;
}

/// Parity and matching defeat clause learning, yet a narrow formula of that kind is easy with a cache. So
/// after enough conflicts the branch is searched without a witness, unless hidden variables need one.
Witness::Outcome Searcher::find_witness(const Frame& frame, bool consistent) {
  if (!frame.has_witness) return consistent ? Witness::Outcome::too_hard : Witness::Outcome::none;
  const bool needs_witness = instance_.has_hidden(job_->component(frame.part));
  const std::uint64_t patience = needs_witness ? Witness::unlimited : instance_.advice.patience;
  return is_root() ? witness_.start(patience) : witness_.repair(consistent, patience);
}

void Searcher::refute(const Frame& frame) {
  if (is_traced()) note_refuted(frame);
  retract(frame);
  close();
}

/// Splits the current branch into a product, and leaves the factors that need a search pending. Returns true
/// if the product is complete, and holds with or without a witness.
bool Searcher::expand(Frame& frame) {
  const Component component = job_->component(frame.part);
  const Clause assigned = propagator_.trail().subspan(frame.trail_size);
  if (is_root()) {
    splitter_.reduce_whole(component, assigned);
  } else {
    splitter_.reduce(component, assigned);
  }
  weigh(frame.product);
  if (is_traced()) note_branch();
  if (splitter_.pieces() == 0) return true;
  // Looking the remainder up costs far less than finding out that it is connected.
  if (instance_.has_shown(splitter_.piece(0)) && count_at_sight(splitter_.piece(0), frame.product))
    return true;
  if (options_.uses(Technique::components)) splitter_.separate();
  bool settled = true;
  for (std::size_t i = splitter_.pieces(); i-- > 0;) {
    const Component piece = splitter_.piece(i);
    if (!instance_.has_shown(piece)) {
      if (is_traced()) note_component(Event::Kind::known, piece, Tally(1));
      settled = false;
    } else if (splitter_.pieces() == 1 || !count_at_sight(piece, frame.product)) {
      job_->pending.push_back({job_->blocks.size(), job_->blocks.size() + piece.size()});
      job_->blocks.insert(job_->blocks.end(), piece.begin(), piece.end());
      settled = false;
    }
  }
  return settled;
}

void Searcher::forget_pieces(const Frame& frame) {
  job_->pending.resize(frame.pending_size);
  job_->blocks.resize(frame.blocks_size);
}

void Searcher::retract(const Frame& frame) {
  forget_pieces(frame);
  propagator_.backtrack(frame.level);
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
  retract(frame);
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
      options_.first_round_steps.value_or(steps_per_poll + std::uint64_t{10} * instance_.incidence.variables);
  if (frame == stack.end() || steps() - frame->steps < least) return false;
  helper = job_for(job_->component(frame->part));
  helper.frames.front().second_literal = frame->second_literal;
  helper.frames.front().has_witness = frame->has_witness;
  helper.frames.front().trail_size = frame->trail_size;
  helper.trail.assign(propagator_.trail().data(), propagator_.trail().data() + frame->trail_size);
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
