// Wide rules are narrowed by parent divorcing. A gate or noisy-MAX with too many parents for one table
// becomes a chain: each link takes the link before it and a few more parents. Both rules are associative, so
// the other vertices keep their distribution.
#include "bayesat/formats/networks/writing/portable.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <unordered_map>

#include "bayesat/formats/files/text.hpp"
#include "bayesat/formats/networks/family.hpp"
#include "bayesat/formats/networks/notes.hpp"
#include "bayesat/network/network.hpp"

namespace bayesat::writing {
namespace {

/// Up to eight binary parents stay in one table, as a person would write them.
constexpr std::size_t most_rows = 256;
/// Three binary parents a link keep the chain's tables small.
constexpr std::size_t most_rows_of_new_parents = 8;

/// Each row is certain of one state.
Table certain(std::uint32_t states, std::uint32_t first_state, std::uint32_t rows) {
  Table table{states, {}};
  for (std::uint32_t row = 0; row < rows; ++row) {
    for (std::uint32_t state = 0; state < states; ++state)
      table.weights.push_back(state == first_state + row ? 1 : 0);
  }
  return table;
}

/// The rule over the parents from `first` to before `end`, after the link before if `first` is not 0.
Rule link_rule(const Node& whole, std::size_t first, std::size_t end) {
  if (const auto* gate = std::get_if<Gate>(whole.rule.get())) {
    Gate link{gate->kind, {}};
    if (first > 0) link.inputs.push_back(true_state);
    for (std::size_t i = first; i < end; ++i) link.inputs.push_back(gate->inputs[i]);
    return link;
  }
  const auto& noisy = std::get<NoisyMax>(*whole.rule);
  const std::uint32_t states = whole.state_count();
  NoisyMax link{{}, first == 0 ? noisy.leak : certain(states, states - 1, 1)};
  if (first > 0) link.causes.push_back(certain(states, 0, states));
  for (std::size_t i = first; i < end; ++i) link.causes.push_back(noisy.causes[i]);
  return link;
}

/// Makes the vertex the last link of a chain. The others are added to the network, without names.
void divorce(Network& network, Vertex vertex) {
  const Node whole = network[vertex];
  assert(is_too_wide(network, whole));
  const std::span parents(whole.parents);
  std::vector<Vertex> before;
  for (std::size_t first = 0, end = 0; first < parents.size(); first = end) {
    std::size_t rows = network[parents[end++]].state_count();
    while (end < parents.size() && (rows *= network[parents[end]].state_count()) <= most_rows_of_new_parents)
      ++end;
    Node link{"", whole.states, before, share(link_rule(whole, first, end))};
    for (std::size_t i = first; i < end; ++i) link.parents.push_back(parents[i]);
    if (end < parents.size()) {
      before = {network.add(std::move(link))};
    } else {
      link.name = whole.name;
      network.nodes[index(vertex)] = std::move(link);
    }
  }
}

/// `>=7.5` becomes `gteq7_5`.
std::string identifier_like(std::string_view name, char prefix) {
  constexpr std::pair<char, std::string_view> symbols[] = {
      {'<', "lt"}, {'>', "gt"}, {'=', "eq"}, {'+', "plus"}};
  std::string result;
  for (const char letter : name) {
    const auto* const symbol =
        std::ranges::find(symbols, letter, [](const auto& pair) { return pair.first; });
    if (symbol != std::end(symbols)) {
      result += symbol->second;
    } else if (is_letter(letter) || is_digit(letter)) {
      result += letter;
    } else if (!result.ends_with('_')) {
      result += '_';
    }
  }
  return is_identifier(result) ? result : prefix + result;
}

/// Hands out names that differ by more than case, since some readers ignore it.
class FreshNames {
 public:
  FreshNames(bool (*spells)(std::string_view), char prefix) : spells_(spells), prefix_(prefix) {}

  /// Whether the name can be used as it is, and is now taken.
  bool take(const std::string& name) {
    return spells_(name) && taken_.try_emplace(lower_case(name), 1).second;
  }

  std::string like(std::string_view name) {
    std::string stem = identifier_like(name, prefix_);
    if (!spells_(stem)) stem += '_';
    if (!spells_(stem) || !spells_(stem + "_2")) stem.assign(1, prefix_);
    std::string fresh = stem;
    while (!take(fresh)) fresh = fmt::format("{}_{}", stem, ++taken_[lower_case(stem)]);
    return fresh;
  }

 private:
  bool (*spells_)(std::string_view);
  char prefix_;
  std::unordered_map<std::string, std::size_t> taken_;  ///< With the last number that was put after it.
};

/// The list itself if the format spells all of it.
SharedStates respelt(const SharedStates& states, bool (*spells)(std::string_view)) {
  if (std::ranges::all_of(*states, spells)) return states;
  std::vector<std::string> names = *states;
  FreshNames fresh(spells, 's');
  for (const std::string& name : names) fresh.take(name);
  for (std::string& name : names) {
    if (!spells(name)) name = fresh.like(name);
  }
  return share(std::move(names));
}

}  // namespace

bool is_too_wide(const Network& network, const Node& node) {
  return node.parents.size() > 2 &&
         (std::holds_alternative<Gate>(*node.rule) || std::holds_alternative<NoisyMax>(*node.rule)) &&
         row_count(network, node.parents) > most_rows;
}

bool is_identifier(std::string_view name) {
  return !name.empty() && is_letter(name.front()) && std::ranges::all_of(name, [](char letter) {
    return is_letter(letter) || is_digit(letter) || letter == '_';
  });
}

Portable::Portable(const NetworkFile& file, const Dialect& dialect)
    : original_(file.network), dialect_(dialect) {
  divorce_wide_rules();
  if (dialect.spells_variable == nullptr) {
    number_names();
  } else {
    respell_variables();
    respell_states();
    // pgmpy takes these words for the start of a block wherever they stand.
    const std::string& name = original_.name;
    const bool fit = dialect.spells_variable(name) && name.find("variable") == name.npos &&
                     name.find("probability") == name.npos;
    name_ = fit ? name : "unknown";
    if (!fit && !name.empty()) notes_.push_back({std::string(network_name_key), {name}});
  }
  if (renamings_ > 0) {
    notices_.push_back(
        fmt::format("{} name{} renamed for other readers of {}: {}. bayesat reads the original names back",
                    renamings_, renamings_ == 1 ? " is" : "s are", bayesat::name(dialect.kind), examples_));
  }
  if (file.undirected) {
    notices_.push_back(
        "the model is a product of potentials: in another tool, set each potential's vertex to true, as the "
        "file's note 'given' lists them");
  }
  const Properties meaning = notes_of(file, network());
  notes_.insert(notes_.begin(), meaning.begin(), meaning.end());
}

Network& Portable::changed() {
  return changed_ ? *changed_ : changed_.emplace(original_);
}

void Portable::divorce_wide_rules() {
  for (std::uint32_t i = 0; i < original_.size(); ++i) {
    const Node& node = original_.nodes[i];
    if (!is_too_wide(original_, node) ||
        (dialect_.spells_wide_rule != nullptr && dialect_.spells_wide_rule(node)))
      continue;
    const std::uint32_t first = network().size();
    divorce(changed(), Vertex{i});
    for (std::uint32_t link = first; link < network().size(); ++link) {
      changed().nodes[link].name = fmt::format("{}_part{}", node.name, link - first + 1);
    }
  }
  if (const std::uint32_t added = network().size() - original_.size(); added > 0) {
    notices_.push_back(
        fmt::format("{} auxiliary vertices are added, since {} has no wide gates or noisy-MAX nodes; the "
                    "distribution of the others is unchanged",
                    added, bayesat::name(dialect_.kind)));
  }
}

void Portable::number_names() {
  std::unordered_map<std::uint32_t, SharedStates> numbered;
  bool renamed = false;
  for (std::uint32_t i = 0; i < network().size(); ++i) {
    const Node& node = network().nodes[i];
    SharedStates& states = numbered[node.state_count()];
    if (!states) states = numbered_states(node.state_count());
    if (node.name == std::to_string(i) && *node.states == *states) continue;
    renamed = renamed || i < original_.size();
    Node& target = changed().nodes[i];
    target.name = std::to_string(i);
    target.states = states;
  }
  if (renamed)
    notices_.push_back("UAI has no names, so variables and states are renamed to their positions, from 0");
}

void Portable::note_renaming(Property note) {
  constexpr std::size_t most_examples = 5;
  const auto& words = note.words;
  if (++renamings_ <= most_examples) {
    examples_ += fmt::format("{}{} to {}", renamings_ > 1 ? ", " : "", in_quotes(words.back()),
                             in_quotes(words[words.size() - 2]));
  }
  if (renamings_ == most_examples + 1) examples_ += ", and so on";
  notes_.push_back(std::move(note));
}

void Portable::respell_variables() {
  const auto surely_fit = [&](const Node& node) {
    return dialect_.spells_variable(node.name) && lower_case(node.name) == node.name;
  };
  if (!changed_ && std::ranges::all_of(original_.nodes, surely_fit)) return;
  FreshNames fresh(dialect_.spells_variable, 'v');
  std::vector<std::uint32_t> unfit;
  for (std::uint32_t i = 0; i < network().size(); ++i) {
    if (!fresh.take(network().nodes[i].name)) unfit.push_back(i);
  }
  for (const std::uint32_t i : unfit) {
    std::string& name = changed().nodes[i].name;
    name = fresh.like(name);
    if (i < original_.size())
      note_renaming({std::string(variable_name_key), {name, original_.nodes[i].name}});
  }
}

void Portable::respell_states() {
  std::unordered_map<SharedStates, SharedStates> lists;
  for (std::uint32_t i = 0; i < network().size(); ++i) {
    const auto [entry, is_new] = lists.try_emplace(network().nodes[i].states);
    auto& [states, written] = *entry;
    if (is_new) written = respelt(states, dialect_.spells_state);
    if (written == states) continue;
    Node& node = changed().nodes[i];
    node.states = written;
    for (std::size_t state = 0; state < states->size() && i < original_.size(); ++state) {
      if ((*written)[state] == (*states)[state]) continue;
      note_renaming({std::string(state_name_key), {node.name, (*written)[state], (*states)[state]}});
    }
  }
}

void Portable::write_notes(Output& output, std::string_view before, std::string_view after) const {
  for (const Property& note : notes_) output << before << property_text(note) << after;
}

}  // namespace bayesat::writing
