#include "bayesat/sample/compiled/compiled_chain.hpp"

namespace bayesat::sample {
namespace {

Model model_at(FactorGraph factor_graph, const Trace& trace, FreshRun& run, Random& random, Sampler sampler) {
  const std::size_t size = factor_graph.draws().size();
  Model model{
      std::move(factor_graph), run, random, sampler, {std::vector<Value>(size), std::vector<double>(size)},
      std::vector<bool>(size)};
  std::vector<bool> is_demanded(size);
  for (const Cell* cell : trace.heap()) {
    const std::uint32_t draw = model.factor_graph.place(*cell->site);
    if (draw == Cell::absent) continue;
    model.state.set(draw, cell->now.value);
    is_demanded[draw] = true;
  }
  run.begin(nullptr);
  for (std::uint32_t draw = 0; draw < size; ++draw) {
    model.draw_cell(draw).place = draw;
    if (!is_demanded[draw]) model.state.set(draw, run.value(model.draw_cell(draw)));
  }
  return model;
}

}  // namespace

std::unique_ptr<CompiledChain> CompiledChain::of(Trace& trace, FreshRun& run, Random& random,
                                                 const Options& options) {
  std::optional<FactorGraph> factor_graph = FactorGraph::of(trace);
  try {
    return factor_graph
               ? std::make_unique<CompiledChain>(std::move(*factor_graph), trace, run, random, options)
               : nullptr;
  } catch (const InputError&) {  // A draw with a bad parameter, which no run may demand.
    return nullptr;
  }
}

CompiledChain::CompiledChain(FactorGraph factor_graph, Trace& trace, FreshRun& run, Random& random,
                             const Options& options)
    : model(model_at(std::move(factor_graph), trace, run, random, options.sampler)),
      tables(model),
      conjugates(model, trace),
      weighed(model),
      proposal_(model.size()) {
  for (const Cell* cell : trace.heap())
    barren_ += model.factor_graph.place(*cell->site) == Cell::absent ? 1 : 0;
  program::Graph& graph = run.cells().graph();
  result_ = model.factor_graph.place(graph.input(graph.result(), 0));
  const bool is_exact =
      model.size() == 0 || (model.size() == 1 && model.has_move[0] && options.sampler == Sampler::gibbs);
  // Conjugate moves cost far less than a run, and are never stuck outright.
  if (options.fresh_runs && !is_exact) fresh_scale_ = conjugates.moves().size() == model.size() ? 0.125 : 1;
}

CompiledChain::Round CompiledChain::advance(bool is_tuning) {
  Round round{std::max<std::uint64_t>(model.size() + barren_, 1), barren_};
  if (!conjugates.moves().empty()) round.changes += conjugates.sweep();
  if (!tables.moves().empty()) round.changes += tables.sweep();
  if (!weighed.moves().empty()) round.changes += weighed.sweep(is_tuning);
  if (is_tuning) fresh_rate_.tune(round.changes - barren_);
  const std::size_t cost = conjugates.cost() + tables.cost() + 16 * (barren_ + 1);
  work_ += cost;
  model.run.cells().graph().poll(cost);
  if (fresh_scale_ > 0 && model.held == Cell::absent && fresh_rate_.is_due(model.size(), fresh_scale_)) {
    ++round.moves;
    round.changes += fresh_move(is_tuning) ? 1 : 0;
  }
  return round;
}

bool CompiledChain::fresh_move(bool is_tuning) {
  FreshRun& run = model.run;
  Cell& effect = run.cells().of(run.cells().graph().effect());
  run.begin(nullptr);
  const double log_weight = impossible_if_too_large([&] {
    const double log_factors = run.weigh(effect);
    for (std::uint32_t draw = 0; log_factors != impossible && draw < model.size(); ++draw) {
      proposal_[draw] = run.value(model.draw_cell(draw));
    }
    return log_factors;
  });
  if (log_weight == impossible) return false;
  run.begin(&model.state);
  const bool is_accepted = fresh_rate_.accepts(log_weight - run.weigh(effect), is_tuning, model.random);
  for (std::uint32_t draw = 0; is_accepted && draw < model.size(); ++draw)
    model.state.set(draw, proposal_[draw]);
  return is_accepted;
}

double CompiledChain::force(std::uint32_t draw, Value value) {
  const FactorGraph::Draw& forced = model.factor_graph.draws()[draw];
  FactorGraph::Places factors = forced.uses;
  factors.insert(factors.begin(), forced.factor);
  const double log_odds = impossible_if_too_large([&] { return weighed.interpret(factors, draw, value); }) -
                          weighed.interpret(factors, draw, model.state.values[draw]);
  if (log_odds != impossible) model.state.set(draw, value);
  return log_odds;
}

void CompiledChain::flatten_result(std::vector<Value>& flat) {
  if (result_ != Cell::absent) {
    flat.resize(1);
    flat[0] = model.state.values[result_];
    return;
  }
  model.run.begin(&model.state);
  model.run.evaluate_result();
  model.run.flatten_result(flat);
}

}  // namespace bayesat::sample
