#include "bayesat/sample/compiled/weighed_moves.hpp"

#include <algorithm>

namespace bayesat::sample {

WeighedMoves::WeighedMoves(Model& model, InstructionSet instructions) : model_(model), tapes_(instructions) {
  for (std::uint32_t draw = 0; draw < model.size(); ++draw) {
    if (model.is_claimed[draw]) continue;
    Move& move = moves_.emplace_back(Move{&model.draw_cell(draw)});
    move.tapes = tapes_.add(model, draw, move.rest);
    model.run.cells().graph().poll(64 * cost(move));
  }
  // A mixture's labels then fit the first parameters. The other way round, the parameters all fit random
  // labels, meet in the middle, and may part on the wrong sides for good.
  std::ranges::stable_partition(moves_,
                                [](const Move& move) { return is_finite(move.cell->distribution.family()); });
}

/// An error counts only if no factor is 0: otherwise a run might end before it comes to the error.
double WeighedMoves::interpret(std::span<const std::uint32_t> factors, std::uint32_t draw, Value value) {
  const Value current = std::exchange(model_.state.values[draw], value);
  model_.run.begin(&model_.state);
  std::exception_ptr error;
  double sum = 0;
  for (std::size_t i = 0; i < factors.size() && sum != impossible; ++i) {
    try {
      sum += model_.run.weigh(model_.factor_cell(factors[i]));
    } catch (const TooLarge&) {  // The rest would most likely throw too, which is slow.
      if (!error) error = std::current_exception();
      break;
    } catch (const InputError&) {
      if (!error) error = std::current_exception();
      model_.run.begin(&model_.state);
    }
  }
  model_.state.values[draw] = current;
  if (error && sum != impossible) std::rethrow_exception(error);
  return sum;
}

double WeighedMoves::log_likelihood(const Move& move, Value value) {
  work_ += cost(move);
  const double sum = tapes_.sum(move.tapes, as_number(value), model_.state);
  return move.rest.empty() || !std::isfinite(sum) ? sum : sum + interpret(move.rest, move.cell->place, value);
}

double WeighedMoves::log_ratio(const Move& move, Value value, double baseline) {
  const double ratio = log_likelihood(move, value) - baseline;
  if (ratio < -impossible) return ratio;
  // A tape gave up. It leaves out constants, so both sides are evaluated again.
  const std::uint32_t draw = move.cell->place;
  const Skeleton::Places& uses = model_.skeleton.draws()[draw].uses;
  return interpret(uses, draw, value) - interpret(uses, draw, model_.state.values[draw]);
}

Value WeighedMoves::choose(const Move& move, const program::Distribution& prior) {
  const Value current = model_.state.values[move.cell->place];
  const double baseline = log_likelihood(move, current);
  logs_.resize(prior.value_count());
  for (std::size_t i = 0; i < logs_.size(); ++i) {
    const Value value = prior.value_at(i);
    logs_[i] = prior.score(value);
    if (logs_[i] != impossible && value != current) logs_[i] += log_ratio(move, value, baseline);
  }
  return prior.value_at(choose_by_logs(logs_, model_.random));
}

Value WeighedMoves::walk(const Move& move, const program::Distribution& prior, bool is_tuning) {
  const Value current = model_.state.values[move.cell->place];
  const Walk::Proposal proposal = move.cell->walk.propose(prior, current, model_.random);
  const auto whole_ratio = [&] {
    const double own = proposal.is_step ? prior.score(proposal.value) - prior.score(current) : 0;
    if (proposal.value == current || !std::isfinite(own)) return impossible;
    return own + log_ratio(move, proposal.value, log_likelihood(move, current));
  };
  const bool is_accepted =
      passes(impossible_if_too_large(whole_ratio, is_tuning || !proposal.is_step), model_.random);
  if (is_tuning) move.cell->walk.tune(proposal.is_step, is_accepted);
  return is_accepted ? proposal.value : current;
}

std::size_t WeighedMoves::sweep(bool is_tuning) {
  std::size_t changes = 0;
  for (const Move& move : moves_) {
    const std::uint64_t before = work_;
    model_.run.begin(&model_.state);
    const program::Distribution& prior = model_.run.distribution(*move.cell);
    const bool lists =
        model_.sampler == Sampler::gibbs && can_list(prior) && !is_costly_to_list(prior, cost(move) / 8);
    try {
      const Value value = lists ? choose(move, prior) : walk(move, prior, is_tuning);
      changes += value != model_.state.values[move.cell->place] ? 1 : 0;
      model_.state.set(move.cell->place, value);
    } catch (const program::Fault& fault) {
      model_.run.cells().refuse(*move.cell, fault);
    }
    model_.run.cells().graph().poll(work_ - before);
  }
  return changes;
}

}  // namespace bayesat::sample
