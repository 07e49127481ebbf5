#include "bayesat/reductions/program_views.hpp"

#include <algorithm>

namespace bayesat::reductions {
namespace {

/// Numbers the entries that can occur, and returns them in order.
std::vector<Entry> number_states(std::map<Entry, std::uint32_t>& states) {
  if (states.size() > 1) states.erase(unreached);
  std::vector<Entry> entries;
  for (auto& [entry, state] : states) {
    state = static_cast<std::uint32_t>(entries.size());
    entries.push_back(entry);
  }
  return entries;
}

std::vector<std::string> state_names(std::span<const Entry> entries) {
  std::vector<std::string> names;
  for (const Entry& entry : entries) {
    const bool is_plain =
        entry.kind == Entry::Kind::value &&
        (entry.value.is_small_integer() || entry.value.kind == program::Value::Kind::boolean);
    names.push_back(is_plain ? text(entry.value) : "case_" + std::to_string(names.size()));
  }
  if (entries.size() == 2 && entries[0] == Entry() && entries[1].kind == Entry::Kind::dead)
    return {"met", "failed"};
  return names;
}

}  // namespace

bool View::has_trouble() const {
  return std::ranges::find(entries, Entry::Kind::trouble, &Entry::kind) != entries.end();
}

void ViewBuilder::charge(double entries) {
  entries_ += entries;
  if (entries > 8e6 || entries_ > 1e8) {
    throw Stopped(StopReason::declined, "its network would need tables of many millions of entries");
  }
}

std::vector<bool> ViewBuilder::allowed(Vertex vertex, const program::Guard* guard) const {
  std::vector<bool> states(network[vertex].state_count(), true);
  for (int nearest = 64; guard != nullptr && nearest > 0; guard = guard->outer, --nearest) {
    const View* test = known_(*guard->test);
    if (test == nullptr || test->vertex != vertex) continue;
    const Entry wanted{Entry::Kind::value, program::Value::of_truth(guard->outcome)};
    for (std::size_t i = 0; i < states.size(); ++i) states[i] = states[i] && test->entries[i] == wanted;
  }
  return states;
}

std::vector<Vertex> ViewBuilder::for_each_row(const Views& inputs, const program::Guard* guard,
                                              const std::function<void(std::optional<Row>)>& visit) {
  std::vector<Vertex> parents;
  std::vector<std::vector<bool>> possible;
  std::vector<std::size_t> parent_of;
  double rows = 1;
  for (const View* input : inputs) {
    parent_of.push_back(std::ranges::find(parents, input->vertex) - parents.begin());
    if (!input->vertex || parent_of.back() < parents.size()) continue;
    parents.push_back(*input->vertex);
    possible.push_back(allowed(*input->vertex, guard));
    rows *= static_cast<double>(input->entries.size());
  }
  charge(rows);
  std::vector<std::size_t> states(parents.size());
  std::vector<Entry> row(inputs.size());
  for (auto left = static_cast<std::size_t>(rows); left > 0; --left) {
    pacer_.spend(64);
    bool is_possible = true;
    for (std::size_t i = 0; i < parents.size(); ++i) is_possible = is_possible && possible[i][states[i]];
    for (std::size_t i = 0; i < row.size(); ++i)
      row[i] = inputs[i]->entries[inputs[i]->vertex ? states[parent_of[i]] : 0];
    visit(is_possible ? std::optional<Row>(row) : std::nullopt);
    for (std::size_t i = parents.size(); i > 0 && ++states[i - 1] == possible[i - 1].size(); --i)
      states[i - 1] = 0;
  }
  return parents;
}

View ViewBuilder::map(const Views& inputs, const program::Guard* guard,
                      const std::function<Entry(Row)>& function) {
  std::vector<Entry> results;
  std::map<Entry, std::uint32_t> states;
  std::vector<Vertex> parents = for_each_row(inputs, guard, [&](std::optional<Row> row) {
    states[results.emplace_back(row ? function(*row) : unreached)];
  });
  std::vector<Entry> entries = number_states(states);
  if (entries.size() == 1) return {std::nullopt, std::move(entries)};
  if (parents.size() == 1) return {parents[0], std::move(results)};
  Function rule;
  for (const Entry& result : results) rule.results.push_back(State{states[result]});
  return {add("value", state_names(entries), std::move(parents), std::move(rule)), entries};
}

View ViewBuilder::draw(const Views& inputs, const program::Guard* guard, const std::string& name,
                       const std::function<Masses(Row)>& masses) {
  std::vector<Masses> rows;
  std::map<Entry, std::uint32_t> states;
  std::vector<Vertex> parents = for_each_row(inputs, guard, [&](std::optional<Row> row) {
    for (const auto& mass : rows.emplace_back(row ? masses(*row) : Masses{{unreached, 1}}))
      states[mass.first];
    charge(static_cast<double>(rows.back().size()));
  });
  std::vector<Entry> entries = number_states(states);
  if (entries.size() == 1) return {std::nullopt, std::move(entries)};
  charge(static_cast<double>(rows.size() * entries.size()));
  std::vector<Rational> table(rows.size() * entries.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (const auto& [entry, mass] : rows[row]) table[row * entries.size() + states[entry]] = mass;
  }
  return {add(name, state_names(entries), std::move(parents),
              Table::from_rows(static_cast<std::uint32_t>(entries.size()), table)),
          entries};
}

Vertex ViewBuilder::add(const std::string& name, std::vector<std::string> states, std::vector<Vertex> parents,
                        Rule rule) {
  std::string unique = name;
  while (!names_.try_emplace(unique, 1).second) unique = name + "_" + std::to_string(++names_[name]);
  return network.add(
      {std::move(unique), share(std::move(states)), std::move(parents), share(std::move(rule))});
}

}  // namespace bayesat::reductions
