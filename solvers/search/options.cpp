#include "bayesat/search/options.hpp"

#include <fmt/core.h>

#include <array>
#include <string>
#include <vector>

#include "bayesat/base/suggest.hpp"

namespace bayesat::search {

std::span<const TechniqueDescription> techniques() {
  static constexpr auto all = std::to_array<TechniqueDescription>({
      {Technique::components, "components", "count parts that share no variable apart"},
      {Technique::cache, "cache", "remember the counts of components"},
      {Technique::learning, "learning", "learn a clause from each conflict"},
      {Technique::decomposition, "decomposition", "branch along a tree decomposition"},
      {Technique::backbone, "backbone", "fix the literals that hold in every model"},
      {Technique::equivalences, "equivalences", "merge literals that imply each other"},
      {Technique::vivification, "vivification", "shorten clauses, and drop those that others imply"},
      {Technique::definitions, "definitions", "eliminate variables that are hidden or defined by others"},
      {Technique::pruning, "pruning", "in each branch, drop the gates whose outputs nothing reads"},
      {Technique::truth_tables, "truth-tables", "count small components in vector registers"},
      {Technique::machine_words, "machine-words", "keep counts in machine words until they overflow"},
  });
  return all;
}

Technique technique_named(std::string_view name) {
  std::vector<std::string> known;
  for (const TechniqueDescription& description : techniques()) {
    if (description.name == name) return description.technique;
    known.emplace_back(description.name);
  }
  throw InputError(fmt::format("there is no technique '{}'{}", name, suggestion(name, known)));
}

}  // namespace bayesat::search
