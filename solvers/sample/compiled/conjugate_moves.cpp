// Moves on conjugate draws, from linear forms.
//
// Uses that read the same cells are added up beforehand, so a move on a regression's coefficient costs the
// number of coefficients, however many the readings.
#include "bayesat/sample/compiled/moves.hpp"

namespace bayesat::sample {

ConjugateMoves::ConjugateMoves(Model& model, Trace& trace) : model_(model) {
  std::map<std::pair<const Cell*, bool>, std::uint32_t> slots;
  const auto slot_of = [&](const Cell* cell, bool is_sd) {
    if (cell == nullptr) return model.size();
    if (cell->kind == Kind::draw && !is_sd) return model.factor_graph.place(*cell->site);
    const auto [slot, is_new] =
        slots.try_emplace({cell, is_sd}, model.size() + 1 + static_cast<std::uint32_t>(sources_.size()));
    if (is_new) sources_.push_back({&model.run.cells().of(*cell->site), is_sd});
    return slot->second;
  };
  const auto is_barren = [&](const Cell& draw) {
    return model.factor_graph.place(*draw.site) == Cell::absent;
  };
  const std::vector<bool> is_behind_step = model.factor_graph.behind_steps();
  for (Cell* cell : trace.permanent()) {
    const std::uint32_t draw = model.factor_graph.place(*cell->site);
    if (is_barren(*cell) || is_behind_step[draw] || !is_continuous(cell->distribution.family())) continue;
    trace.touch(*cell);
    const std::optional<ConditionalForm> form = conditional_form(trace, *cell, is_barren);
    trace.reject();
    if (!form) continue;
    const auto begin = static_cast<std::uint32_t>(terms_.size());
    for (const auto& [key, term] : form->terms) {
      terms_.push_back({slot_of(term.value, false), slot_of(term.sd, true), term.a, term.b});
    }
    moves_.push_back({form->constant, draw, begin, static_cast<std::uint32_t>(terms_.size())});
    model.has_move[draw] = true;
  }
  model.state.numbers.resize(model.size() + 1 + sources_.size(), 1);
}

void ConjugateMoves::prepare() {
  model_.run.begin(&model_.state);
  for (std::size_t slot = model_.size() + 1; const Source& source : sources_) {
    const double value = as_number(model_.run.value(*source.cell));
    model_.state.numbers[slot++] = source.is_sd ? 1 / (value * value) : value;
  }
}

std::size_t ConjugateMoves::sweep() {
  if (!sources_.empty()) prepare();
  DrawValues& state = model_.state;
  Random& random = model_.random;
  const bool is_gibbs = model_.sampler == Sampler::gibbs;
  std::size_t changes = 0;
  for (const Move& move : moves_) {
    const Conditional given = conditional(move);
    if (!given.is_proper()) continue;
    const Value& value = state.values[move.draw];
    const Value next = is_gibbs ? given.draw(random) : given.walk(value, random);
    changes += next.word != value.word ? 1 : 0;
    state.set(move.draw, next);
  }
  return changes;
}

}  // namespace bayesat::sample
