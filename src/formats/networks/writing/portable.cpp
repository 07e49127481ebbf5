#include "bayesat/formats/networks/writing/portable.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "bayesat/formats/files/text.hpp"
#include "bayesat/formats/networks/family.hpp"
#include "bayesat/formats/networks/notes.hpp"
#include "bayesat/formats/networks/writing/divorce.hpp"

namespace bayesat::writing {
namespace {

bool is_capital(char letter) {
  return letter >= 'A' && letter <= 'Z';
}

std::string in_lower_case(std::string name) {
  for (char& letter : name) letter = is_capital(letter) ? static_cast<char>(letter - 'A' + 'a') : letter;
  return name;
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
    return spells_(name) && taken_.try_emplace(in_lower_case(name), 1).second;
  }

  std::string like(std::string_view name) {
    std::string stem = identifier_like(name, prefix_);
    if (!spells_(stem)) stem += '_';
    if (!spells_(stem) || !spells_(stem + "_2")) stem.assign(1, prefix_);
    std::string fresh = stem;
    while (!take(fresh)) fresh = fmt::format("{}_{}", stem, ++taken_[in_lower_case(stem)]);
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
    return dialect_.spells_variable(node.name) && std::ranges::none_of(node.name, is_capital);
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
