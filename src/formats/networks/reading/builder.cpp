// The builder's part that deals with variables and the graph.
#include "bayesat/formats/networks/reading/builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "bayesat/formats/networks/notes.hpp"

namespace bayesat::reading {
namespace {

constexpr std::size_t most_warnings = 20;

template <class Item>
std::optional<Item> repeated_in(std::span<const Item> items) {
  constexpr std::size_t few = 16;
  if (items.size() <= few) {
    for (auto item = items.begin(); item != items.end(); ++item) {
      if (std::find(items.begin(), item, *item) != item) return *item;
    }
    return std::nullopt;
  }
  std::vector<Item> sorted(items.begin(), items.end());
  std::ranges::sort(sorted);
  const auto twice = std::ranges::adjacent_find(sorted);
  return twice == sorted.end() ? std::nullopt : std::optional(*twice);
}

void set_states_key(std::string& key, std::span<const std::string_view> names) {
  key.clear();
  for (const std::string_view name : names) {
    const std::size_t size = name.size();
    key.append(reinterpret_cast<const char*>(&size), sizeof size).append(name);
  }
}

}  // namespace

Builder::Builder(const Input& input, const Budget& budget) : input_(input), allowance_(input, budget) {
  const std::vector<std::string_view> booleans(boolean_states()->begin(), boolean_states()->end());
  set_states_key(key_, booleans);
  state_lists_.emplace(key_, boolean_states());
}

void Builder::name_network(std::string_view name) {
  if (is_utf8(name)) file_.network.name = name;
}

void Builder::add_comment(const char* place, std::string_view comment) {
  auto property = input_.at(place, [&] { return parse_property(comment); });
  if (property) notes_.push_back({place, std::move(*property)});
}

void Builder::add_property(const char* place, std::string_view text) {
  text = trimmed(text);
  if (text.size() > 1 && text.starts_with('"') && text.ends_with('"')) text = text.substr(1, text.size() - 2);
  const std::string_view key = take_word(text);
  if (key == "observed") observed_ = trimmed(text);
  if (key == "credal-set" && trimmed(text) != "none")
    input_.refuse(place, "credal networks, which stand for sets of distributions, are not supported");
}

void Builder::warn(const char* place, const std::string& remark) {
  if (++warning_count_ <= most_warnings) file_.warnings.push_back(located(input_.position(place), remark));
}

void Builder::check_name(const char* place, std::string_view name, std::string_view what) const {
  if (name.empty()) input_.refuse(place, fmt::format("{} has no name", what));
  if (!is_utf8(name)) input_.refuse(place, "the name " + not_utf8(name));
}

SharedStates Builder::states(const char* place, std::string_view variable,
                             std::span<const std::string_view> names) {
  set_states_key(key_, names);
  SharedStates& shared = state_lists_[key_];
  if (shared) return shared;
  const std::string owner = "variable " + in_quotes(variable), a_state = "a state of " + owner;
  if (names.empty()) input_.refuse(place, owner + " has no states");
  if (names.size() > max_states)
    input_.refuse(place, fmt::format("{} has more states than the limit of {}", owner, max_states));
  for (const std::string_view name : names) check_name(place, name, a_state);
  if (const auto twice = repeated_in(names))
    input_.refuse(place, fmt::format("{} has the state {} twice", owner, in_quotes(*twice)));
  allowance_.claim(2 * key_.size() + 3 * sizeof(std::string) * names.size());
  return shared = share(std::vector<std::string>(names.begin(), names.end()));
}

Vertex Builder::declare(const char* place, std::string_view name, SharedStates states) {
  check_name(place, name, "a variable");
  allowance_.claim(2 * sizeof(Node) + name.size());
  const Vertex vertex = file_.network.add({std::string(name), std::move(states), {}, nullptr});
  places_.push_back(place);
  if (!names_.add(vertex))
    input_.refuse(place, fmt::format("variable {} is declared twice", in_quotes(name)));
  if (!observed_.empty() && names_.find(vertex, observed_)) {
    notes_.push_back({place, {"evidence", {std::string(name), std::string(observed_)}}});
    warn(place,
         fmt::format("the file marks {} as observed to be {}. That is its own evidence, which a question "
                     "that you type replaces",
                     in_quotes(name), in_quotes(observed_)));
  }
  return vertex;
}

void Builder::open(const char* place, std::span<const Vertex> family) {
  child_ = family.front();
  Node& node = file_.network.nodes[index(child_)];
  if (node.rule) input_.refuse(place, fmt::format("variable {} has a second table", in_quotes(node.name)));
  if (const auto twice = repeated_in(family.subspan(1))) {
    refuse(place, fmt::format("the parent {} is listed twice", in_quotes(network()[*twice].name)));
  }
  allowance_.claim(32 + family.size_bytes());
  node.parents.assign(family.begin() + 1, family.end());
  for (const Vertex parent : node.parents) parents_come_first_ = parents_come_first_ && parent < child_;
  places_[index(child_)] = place;
}

bool Builder::try_open(const char* place, std::span<const std::string_view> family) {
  family_.clear();
  for (const std::string_view name : family) {
    const auto vertex = names_.find(name);
    if (!vertex) return false;
    family_.push_back(*vertex);
  }
  open(place, family_);
  entries_.clear();
  return true;
}

void Builder::open(const char* place, std::span<const std::string_view> family) {
  if (try_open(place, family)) return;
  try {
    for (const std::string_view name : family) names_.vertex(name);
  } catch (const InputError& error) {
    input_.refuse(place, fmt::format("in the table of {}, {}", in_quotes(family.front()), error.what()));
  }
}

void Builder::check_acyclic() const {
  const Network& graph = network();
  std::vector<bool> placed(graph.size()), seen(graph.size());
  for (const Vertex vertex : parents_first(graph)) placed[index(vertex)] = true;
  const auto stuck = std::find(placed.begin(), placed.end(), false);
  if (stuck == placed.end()) return;
  // Every vertex that was left out has a parent that was, so going up from one must come round.
  const auto up = [&](Vertex vertex) {
    return *std::ranges::find_if(graph[vertex].parents,
                                 [&](Vertex parent) { return !placed[index(parent)]; });
  };
  Vertex start{static_cast<std::uint32_t>(stuck - placed.begin())};
  for (; !seen[index(start)]; start = up(start)) seen[index(start)] = true;
  constexpr std::size_t longest = 200;
  std::string cycle = in_quotes(graph[start].name);
  Vertex vertex = start;
  do {
    vertex = up(vertex);
    cycle += " <- " + in_quotes(graph[vertex].name);
  } while (vertex != start && cycle.size() < longest);
  input_.refuse(places_[index(start)],
                "the arcs form a cycle: " + cycle + (vertex == start ? "" : " <- ..."));
}

/// A note about a name that is no longer in the file says nothing.
void Builder::restore_names() {
  std::map<Vertex, std::vector<std::string_view>> lists;
  std::vector<std::pair<Vertex, const Note*>> renamed;
  for (const Note& note : notes_) {
    const auto& [key, words] = note.property;
    if (key == network_name_key && words.size() == 1) name_network(words[0]);
    const auto vertex = words.size() < 2 ? std::nullopt : names_.find(words[0]);
    if (!vertex) continue;
    if (key == variable_name_key && words.size() == 2) renamed.emplace_back(*vertex, &note);
    if (key != state_name_key || words.size() != 3) continue;
    const std::vector<std::string>& written = *network()[*vertex].states;
    auto& list = lists.try_emplace(*vertex, written.begin(), written.end()).first->second;
    if (const auto state = names_.find(*vertex, words[1])) list[index(*state)] = words[2];
  }
  for (const auto& [vertex, list] : lists) {
    Node& node = file_.network.nodes[index(vertex)];
    node.states = states(places_[index(vertex)], node.name, list);
  }
  if (renamed.empty()) return;
  for (const auto& [vertex, note] : renamed) {
    check_name(note->place, note->property.words[1], "a variable");
    file_.network.nodes[index(vertex)].name = note->property.words[1];
  }
  const Names restored(network());
  for (std::uint32_t i = 0; i < network().size(); ++i) {
    const std::string& name = network().nodes[i].name;
    if (restored.find(name) == Vertex{i}) continue;
    input_.refuse(places_[i],
                  fmt::format("a '{}' note makes a second variable {}", variable_name_key, in_quotes(name)));
  }
}

NetworkFile Builder::finish(std::optional<Undirected> undirected) {
  if (network().nodes.empty()) throw InputError({input_.name}, "the network has no variables");
  for (std::uint32_t i = 0; i < network().size(); ++i) {
    const Node& node = network().nodes[i];
    if (!node.rule) input_.refuse(places_[i], fmt::format("variable {} has no table", in_quotes(node.name)));
  }
  if (!parents_come_first_) check_acyclic();
  file_.undirected = std::move(undirected);
  if (file_.undirected) {
    for (const Finding finding : file_.undirected->findings) file_.auxiliary.push_back(finding.vertex);
  }
  for (const Note& note : notes_) input_.at(note.place, [&] { apply_note(note.property, names_, file_); });
  restore_names();
  if (warning_count_ > most_warnings) {
    file_.warnings.push_back(
        located({input_.name}, fmt::format("and {} more warnings", warning_count_ - most_warnings)));
  }
  return std::move(file_);
}

}  // namespace bayesat::reading
