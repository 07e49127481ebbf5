// Moves on the draws that have neither tables nor a conjugate form. Each value that is tried is weighed by
// the factors that read the draw, on tapes where they can be.
#include <algorithm>

#include "bayesat/sample/compiled/moves.hpp"

namespace bayesat::sample {

WeighedMoves::WeighedMoves(Model& model, InstructionSet instructions) : model_(model), tapes_(instructions) {
  for (std::uint32_t draw = 0; draw < model.size(); ++draw) {
    if (model.has_move[draw]) continue;
    Move& move = moves_.emplace_back(Move{&model.draw_cell(draw), draw});
    move.tapes = tapes_.add(model, draw, model.factor_graph.draws()[draw].uses, move.rest);
    tape_mean(move);
    model.run.cells().graph().poll(64 * cost(move));
  }
  // A mixture's labels then fit the first parameters. The other way round, the parameters all fit random
  // labels, meet in the middle, and may part on the wrong sides for good.
  std::ranges::stable_partition(moves_,
                                [](const Move& move) { return is_finite(move.cell->distribution.family()); });
}

void WeighedMoves::tape_mean(Move& move) {
  if (move.cell->distribution.family() != Family::normal) return;
  const Cell& sd = model_.run.cells().input(*move.cell, 1);
  if (!sd.is_fixed) return;
  FactorGraph::Places rest;
  move.mean = tapes_.add(model_, move.draw, {model_.factor_graph.draws()[move.draw].factor}, rest);
  if (rest.empty()) move.sd = sd.now.value.real();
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
  const double sum = tapes_.sum(move.tapes, as_plain_number(value), model_.state);
  return move.rest.empty() || !std::isfinite(sum) ? sum : sum + interpret(move.rest, move.draw, value);
}

double WeighedMoves::log_ratio(const Move& move, Value value, double baseline) {
  const double ratio = log_likelihood(move, value) - baseline;
  if (ratio < -impossible) return ratio;
  // A tape gave up. It leaves out constants, so both sides are evaluated again.
  const std::uint32_t draw = move.draw;
  const FactorGraph::Places& uses = model_.factor_graph.draws()[draw].uses;
  return interpret(uses, draw, value) - interpret(uses, draw, model_.state.values[draw]);
}

Value WeighedMoves::choose(const Move& move, const program::Distribution& prior) {
  const Value current = model_.state.values[move.draw];
  const double baseline = log_likelihood(move, current);
  logs_.resize(prior.value_count());
  for (std::size_t i = 0; i < logs_.size(); ++i) {
    const Value value = prior.value_at(i);
    logs_[i] = prior.score(value);
    if (logs_[i] != impossible && value != current) logs_[i] += log_ratio(move, value, baseline);
  }
  return prior.value_at(choose_by_logs(logs_, model_.random));
}

/// Accepts or rejects. `own_ratio` is the logarithm of what the draw's distribution adds to the ratio.
Value WeighedMoves::settle(Move& move, Walk::Proposal proposal, double own_ratio, bool is_tuning) {
  const Value current = model_.state.values[move.draw];
  const auto whole_ratio = [&] {
    if (proposal.value == current || !std::isfinite(own_ratio)) return impossible;
    return own_ratio + log_ratio(move, proposal.value, log_likelihood(move, current));
  };
  return move.walk.accepts(proposal, whole_ratio, is_tuning, model_.random) ? proposal.value : current;
}

Value WeighedMoves::next_value(Move& move, bool is_tuning) {
  const Value current = model_.state.values[move.draw];
  if (const double mean = move.sd > 0 ? tapes_.sum(move.mean, 0, model_.state) : impossible;
      std::abs(mean) * program::least_kept_share < move.sd) {
    if (move.walk.takes_step(model_.random)) {
      const Value value = move.walk.step(current, move.sd, model_.random);
      const double before = (current.real() - mean) / move.sd;
      const double after = (value.real() - mean) / move.sd;
      return settle(move, {value, true}, 0.5 * (before - after) * (before + after), is_tuning);
    }
    const Value value = Value::of_finite(mean + move.sd * program::standard_normal(model_.random));
    return settle(move, {value, false}, 0, is_tuning);
  }
  model_.run.begin(&model_.state);
  const program::Distribution& prior = model_.run.distribution(*move.cell);
  if (model_.sampler == Sampler::gibbs && can_list(prior) && !is_costly_to_list(prior, cost(move) / 8))
    return choose(move, prior);
  const Walk::Proposal proposal = move.walk.propose(prior, current, model_.random);
  return settle(move, proposal, proposal.is_step ? prior.score(proposal.value) - prior.score(current) : 0,
                is_tuning);
}

void WeighedMoves::forget_tuning() {
  for (Move& move : moves_) move.walk = {};
}

std::size_t WeighedMoves::sweep(bool is_tuning) {
  std::size_t changes = 0;
  for (Move& move : moves_) {
    if (move.draw == model_.held) continue;
    const std::uint64_t before = work_;
    try {
      const Value value = next_value(move, is_tuning);
      changes += value != model_.state.values[move.draw] ? 1 : 0;
      model_.state.set(move.draw, value);
    } catch (const program::Fault& fault) {
      model_.run.cells().refuse(*move.cell, fault);
    }
    model_.run.cells().graph().poll(work_ - before);
  }
  return changes;
}

}  // namespace bayesat::sample
