// Moves on finite draws, from tables.
//
// A factor that reads a few finite draws is evaluated once for each of their joint values. A move on a draw
// whose factors all have tables then adds up one column of each, and evaluates nothing.
#include <algorithm>

#include "bayesat/sample/compiled/moves.hpp"

namespace bayesat::sample {

TableMoves::TableMoves(Model& model)
    : model_(model),
      // So that tabulating costs no more than some tens of runs.
      entries_left_(20'000 + 16 * model.run.cells().graph().size()),
      row_(model.state),
      domains_(model.size()),
      weights_(max_gibbs_values) {
  // Factors over the same draws share a table, so a coin's thousand tosses cost its moves nothing.
  Tables tables;
  std::vector<const Tables::value_type*> table_of(model.factor_graph.factors().size());
  for (std::uint32_t factor = 0; factor < table_of.size(); ++factor) {
    table_of[factor] = tabulate(factor, tables);
  }
  for (std::uint32_t draw = 0; draw < model.size(); ++draw) {
    const auto& [first, size] = domains_[draw];
    // An MH move proposes any value alike, and among many a random walk does better.
    if (size == 0 || (model.sampler == Sampler::mh && size > few_values)) continue;
    std::vector own{table_of[model.factor_graph.draws()[draw].factor]};
    for (const std::uint32_t factor : model.factor_graph.draws()[draw].uses) own.push_back(table_of[factor]);
    if (std::ranges::count(own, nullptr) > 0) continue;
    std::ranges::sort(own, {}, [](const auto* table) { return table->second; });
    own.erase(std::ranges::unique(own).begin(), own.end());
    const auto begin = static_cast<std::uint32_t>(columns_.size());
    for (const auto* table : own) add_column(draw, table->first, table->second);
    moves_.push_back({draw, size, first, begin, static_cast<std::uint32_t>(columns_.size())});
    model.has_move[draw] = true;
    cost_ += own.size() * size;
  }
}

template <class Visit>
void TableMoves::for_each_row(const FactorGraph::Places& draws, Visit visit) {
  for (const std::uint32_t draw : draws) row_.values[draw] = domains_[draw].first;
  const auto advances = [&](std::uint32_t draw) {
    const auto& [first, size] = domains_[draw];
    std::int64_t& word = row_.values[draw].word;
    if (++word < first.word + size) return true;
    word = first.word;
    return false;
  };
  do {
    model_.run.begin(&row_);
    visit();
  } while (std::ranges::find_if(draws, advances) != draws.end());
}

/// Null if it would be large, or if some values make it fail: no run may ever have those values.
const TableMoves::Tables::value_type* TableMoves::tabulate(std::uint32_t factor, Tables& tables) {
  const auto& [site, scope] = model_.factor_graph.factors()[factor];
  FactorGraph::Places draws = scope;
  entries_.clear();
  try {
    Cell& cell = model_.factor_cell(factor);
    if (site->kind == Kind::draw) {
      if (!is_finite(site->term->family) || !can_afford(scope)) return nullptr;
      domains_[cell.place] = find_domain(cell, scope);
      draws.push_back(cell.place);
    }
    if (!can_afford(draws)) return nullptr;
    for_each_row(draws, [&] { entries_.push_back(model_.run.weigh(cell)); });
  } catch (const InputError&) {
    return nullptr;
  }
  const auto [table, is_new] = tables.try_emplace(std::move(draws), logs_.size());
  if (is_new) logs_.resize(logs_.size() + entries_.size());
  for (std::size_t i = 0; i < entries_.size(); ++i) logs_[table->second + i] += entries_[i];
  return &*table;
}

TableMoves::Domain TableMoves::find_domain(Cell& draw, const FactorGraph::Places& parents) {
  Value first;
  std::int64_t low = INT64_MAX;
  std::int64_t end = INT64_MIN;
  for_each_row(parents, [&] {
    const program::Distribution& distribution = model_.run.distribution(draw);
    first = distribution.value_at(0);
    low = std::min(low, first.word);
    end = std::max(end, first.word + static_cast<std::int64_t>(distribution.value_count()));
  });
  // Small values keep a table's offsets within a word.
  if (end - low > static_cast<std::int64_t>(max_gibbs_values) || std::abs(low) > (1 << 24)) return {};
  return {{low, first.size, first.kind}, static_cast<std::uint32_t>(end - low)};
}

/// Takes the entries from the allowance, if they are there.
bool TableMoves::can_afford(const FactorGraph::Places& draws) {
  std::size_t entries = 1;
  for (const std::uint32_t draw : draws) {
    entries *= domains_[draw].size;
    if (entries == 0 || entries > std::min<std::size_t>(entries_left_, 1 << 24)) return false;
  }
  entries_left_ -= std::min(entries, entries_left_);
  return true;
}

void TableMoves::add_column(std::uint32_t draw, const FactorGraph::Places& draws, std::size_t start) {
  Column column{static_cast<std::int64_t>(start), 0, static_cast<std::uint32_t>(axes_.size())};
  for (std::uint32_t stride = 1; const std::uint32_t other : draws) {
    if (other == draw) {
      column.stride = stride;
    } else {
      axes_.push_back({other, stride});
      column.start -= stride * domains_[other].first.word;
    }
    stride *= domains_[other].size;
  }
  column.end = static_cast<std::uint32_t>(axes_.size());
  columns_.push_back(column);
}

std::span<double> TableMoves::log_weights(const Move& move) {
  const std::span weights(weights_.data(), move.size);
  for (std::uint32_t c = move.begin; c < move.end; ++c) {
    const Column& column = columns_[c];
    std::int64_t start = column.start;
    for (std::uint32_t a = column.begin; a < column.end; ++a) {
      start += axes_[a].stride * model_.state.values[axes_[a].draw].word;
    }
    for (auto entry = static_cast<std::size_t>(start); double& weight : weights) {
      weight = (c == move.begin ? 0 : weight) + logs_[entry];
      entry += column.stride;
    }
  }
  return weights;
}

std::uint32_t TableMoves::choose(const Move& move) {
  const std::span logs = log_weights(move);
  if (model_.sampler == Sampler::gibbs) return choose_by_logs(logs, model_.random);
  const auto current = static_cast<std::uint32_t>(model_.state.values[move.draw].word - move.first.word);
  // Another value, nearly always. Were it always, two fair coins would flip in step for ever.
  const std::uint64_t bits = model_.random.next();
  const auto other = static_cast<std::uint32_t>(((bits >> 32) * (move.size - 1)) >> 32);
  const std::uint32_t proposed =
      bits % 8 == 0 || move.size == 1 ? current : other + (other >= current ? 1 : 0);
  return passes(logs[proposed] - logs[current], model_.random) ? proposed : current;
}

std::size_t TableMoves::sweep() {
  std::size_t changes = 0;
  for (const Move& move : moves_) {
    if (move.draw == model_.held) continue;
    const std::int64_t chosen = move.first.word + choose(move);
    changes += std::exchange(model_.state.values[move.draw].word, chosen) != chosen ? 1 : 0;
    model_.state.numbers[move.draw] = static_cast<double>(chosen);
  }
  return changes;
}

}  // namespace bayesat::sample
