#include "bayesat/reductions/program/views.hpp"

#include <algorithm>
#include <cassert>

#include "bayesat/program/outcome.hpp"

namespace bayesat::reductions {
namespace {

/// How many tests around a site are consulted. What older ones said of a vertex is remembered.
constexpr int nearest_guards = 64;

/// Numbers the entries that can occur, and returns them in order.
std::vector<Entry> number_states(std::map<Entry, std::uint32_t>& states) {
  if (states.size() > 1) states.erase(unreached_entry);
  std::vector<Entry> entries;
  for (auto& [entry, state] : states) {
    state = static_cast<std::uint32_t>(entries.size());
    entries.push_back(entry);
  }
  return entries;
}

std::vector<std::string> state_names(Entries entries) {
  if (entries.size() == 2 && entries[0].kind == Entry::Kind::met && entries[1] == failed_entry) {
    return {"met", "failed"};
  }
  std::vector<std::string> names;
  for (const Entry& entry : entries) {
    const bool is_plain = entry.kind == Entry::Kind::value &&
                          (entry.value.is_small_integer() || entry.value.kind == Value::Kind::boolean);
    names.push_back(is_plain ? text(entry.value) : "case_" + std::to_string(names.size()));
  }
  return names;
}

bool covers(std::span<const Vertex> scope, std::span<const Vertex> part) {
  return std::ranges::all_of(part, [&](Vertex one) { return std::ranges::find(scope, one) != scope.end(); });
}

bool passes(const Entry& test, const program::Guard& guard) {
  return test == Entry::of(Value::of_truth(guard.outcome));
}

}  // namespace

std::optional<Entry> first_unsound(Entries row) {
  const auto found = std::ranges::find_if_not(row, &Entry::is_sound);
  return found == row.end() ? std::nullopt : std::optional(*found);
}

bool View::may_be_sound() const {
  return std::ranges::any_of(entries, &Entry::is_sound);
}

bool View::has_error() const {
  return std::ranges::find(entries, Entry::Kind::error, &Entry::kind) != entries.end();
}

std::vector<std::uint32_t> ViewBuilder::projection(std::span<const Vertex> scope,
                                                   std::span<const Vertex> part) const {
  std::vector<std::uint32_t> rows{0};
  for (const Vertex vertex : scope) {
    std::uint32_t stride = 0;
    for (const Vertex other : part) stride = other == vertex ? 1 : stride * network[other].state_count();
    const std::uint32_t states = network[vertex].state_count();
    std::vector<std::uint32_t> longer;
    longer.reserve(rows.size() * states);
    for (const std::uint32_t row : rows) {
      for (std::uint32_t state = 0; state < states; ++state) longer.push_back(row + state * stride);
    }
    rows = std::move(longer);
  }
  return rows;
}

/// Empty if every state is.
std::vector<bool> ViewBuilder::allowed_states(Vertex vertex, const program::Guard* guard) {
  std::vector<bool> states;
  const auto keep = [&](auto is_allowed) {
    states.resize(network[vertex].state_count(), true);
    for (std::size_t i = 0; i < states.size(); ++i) states[i] = states[i] && is_allowed(i);
  };
  const program::Guard* around = guard;
  for (int left = nearest_guards; around != nullptr && left > 0; around = around->outer, --left) {
    if (const auto found = allowed_.find({around, vertex}); found != allowed_.end()) {
      keep([&](std::size_t state) -> bool { return found->second[state]; });
      break;
    }
    const View* test = hooks_.known(*around->test);
    if (test == nullptr || test->scope.size() != 1 || test->scope[0] != vertex) continue;
    keep([&](std::size_t state) { return passes(test->entries[state], *around); });
  }
  if (!states.empty()) allowed_.try_emplace({guard, vertex}, states);
  return states;
}

/// Empty if every row is.
std::vector<bool> ViewBuilder::allowed_rows(const std::vector<Vertex>& scope, const program::Guard* guard) {
  std::vector<bool> rows;
  const auto keep = [&](std::span<const Vertex> part, auto is_allowed) {
    const std::vector<std::uint32_t> places = projection(scope, part);
    rows.resize(places.size(), true);
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = rows[i] && is_allowed(places[i]);
  };
  for (const Vertex& vertex : scope) {
    const std::vector<bool> states = allowed_states(vertex, guard);
    if (!states.empty()) keep({&vertex, 1}, [&](std::size_t state) { return states[state]; });
  }
  for (int left = nearest_guards; scope.size() > 1 && guard != nullptr && left > 0;
       guard = guard->outer, --left) {
    const View* test = hooks_.known(*guard->test);
    if (test == nullptr || test->scope.size() < 2 || !covers(scope, test->scope)) continue;
    keep(test->scope, [&](std::size_t row) { return passes(test->entries[row], *guard); });
  }
  return rows;
}

double ViewBuilder::row_count(std::span<const Vertex> scope) const {
  double rows = 1;
  for (const Vertex vertex : scope) rows *= network[vertex].state_count();
  return rows;
}

std::vector<Vertex> ViewBuilder::joint_scope(const Views& inputs) {
  const auto& widest =
      std::ranges::max(inputs, {}, [](const View* view) { return view->scope.size(); })->scope;
  if (std::ranges::all_of(inputs, [&](const View* view) { return covers(widest, view->scope); }))
    return widest;
  std::vector<Vertex> scope;
  for (View* input : inputs) {
    settle(*input);
    if (!covers(scope, input->scope)) scope.push_back(input->scope[0]);
  }
  return scope;
}

std::vector<Vertex> ViewBuilder::for_each_row(const Views& inputs, const program::Guard* guard,
                                              const std::function<void(std::optional<Entries>)>& visit) {
  std::vector<Vertex> scope = joint_scope(inputs);
  hooks_.charge(row_count(scope));
  const std::vector<bool> allowed = allowed_rows(scope, guard);
  std::vector<std::vector<std::uint32_t>> places;
  places.reserve(inputs.size());
  for (const View* input : inputs) places.push_back(projection(scope, input->scope));
  std::vector<Entry> row(inputs.size());
  for (std::size_t at = 0; at < places[0].size(); ++at) {
    pacer_.spend(64);
    for (std::size_t i = 0; i < row.size(); ++i) row[i] = inputs[i]->entries[places[i][at]];
    visit(allowed.empty() || allowed[at] ? std::optional<Entries>(row) : std::nullopt);
  }
  return scope;
}

View ViewBuilder::map(const Views& inputs, const program::Guard* guard,
                      const std::function<Entry(Entries)>& function) {
  View made;
  Entry common = unreached_entry;
  bool varies = false;
  made.scope = for_each_row(inputs, guard, [&](std::optional<Entries> row) {
    const Entry& entry = made.entries.emplace_back(row ? function(*row) : unreached_entry);
    if (common == unreached_entry) common = entry;
    varies = varies || (entry != common && entry != unreached_entry);
  });
  return varies ? std::move(made) : View::constant(common);
}

void ViewBuilder::settle(View& view) {
  assert(static_cast<double>(view.entries.size()) == row_count(view.scope));
  if (view.scope.size() < 2) return;
  std::map<Entry, std::uint32_t> states;
  for (const Entry& entry : view.entries) states[entry];
  std::vector<Entry> entries = number_states(states);
  Function rule;
  for (const Entry& entry : view.entries) rule.results.push_back(State{states[entry]});
  const Vertex vertex = add("value", state_names(entries), std::move(view.scope), std::move(rule));
  view = {{vertex}, std::move(entries)};
}

View ViewBuilder::draw(const Views& inputs, const program::Guard* guard, const std::string& name,
                       const std::function<Masses(Entries)>& masses) {
  std::vector<Masses> rows;
  std::map<Entry, std::uint32_t> states;
  const double height = row_count(joint_scope(inputs));
  std::vector<Vertex> parents = for_each_row(inputs, guard, [&](std::optional<Entries> row) {
    for (const auto& mass : rows.emplace_back(row ? masses(*row) : Masses{{unreached_entry, 1}})) {
      states[mass.first];
    }
    hooks_.foresee(height * static_cast<double>(states.size()));
  });
  std::vector<Entry> entries = number_states(states);
  if (entries.size() == 1) return View::constant(entries[0]);
  hooks_.charge(static_cast<double>(rows.size() * entries.size()));
  std::vector<Rational> table(rows.size() * entries.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (const auto& [entry, mass] : rows[row]) table[row * entries.size() + states[entry]] = mass;
  }
  const Vertex vertex = add(name, state_names(entries), std::move(parents),
                            Table::from_rows(static_cast<std::uint32_t>(entries.size()), table));
  return {{vertex}, std::move(entries)};
}

Vertex ViewBuilder::add(const std::string& name, std::vector<std::string> states, std::vector<Vertex> parents,
                        Rule rule) {
  std::string unique = name;
  while (!names_.try_emplace(unique, 1).second) unique = name + "_" + std::to_string(++names_[name]);
  return network.add(
      {std::move(unique), share(std::move(states)), std::move(parents), share(std::move(rule))});
}

Entry EntryPool::joined(Entry first, Entry second) {
  const auto [place, is_new] = list_numbers_.try_emplace({first, second}, std::ssize(lists_));
  if (is_new) lists_.emplace_back(first, second);
  return Entry::numbered(Entry::Kind::list, place->second);
}

std::vector<Value> EntryPool::values(Entries row) const {
  std::vector<Value> flat;
  for (std::vector<Entry> waiting(row.rbegin(), row.rend()); !waiting.empty();) {
    const Entry entry = waiting.back();
    waiting.pop_back();
    if (entry.kind == Entry::Kind::value) {
      if (flat.size() == program::max_result_size) {
        throw Stopped(StopReason::declined, "the result is too large");
      }
      flat.push_back(entry.value);
    } else if (entry != empty_list()) {
      waiting.insert(waiting.end(), {lists_[entry.value.word].second, lists_[entry.value.word].first});
    }
  }
  return flat;
}

std::exception_ptr EntryPool::error(Entry entry) const {
  return entry.kind == Entry::Kind::error ? errors_[entry.value.word] : nullptr;
}

}  // namespace bayesat::reductions
