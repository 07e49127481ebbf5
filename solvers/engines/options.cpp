#include "bayesat/engines/options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "bayesat/base/suggest.hpp"

namespace bayesat::engines {
namespace {

struct NetworkTechnique {
  std::string_view name;
  void (*disable)(eliminate::Options&);
};

constexpr auto network_techniques = std::to_array<NetworkTechnique>({
    {"network-simplification", [](eliminate::Options& options) { options.simplify = false; }},
    {"variable-elimination", [](eliminate::Options& options) { options.contract_up_to = 0; }},
    {"residues",
     [](eliminate::Options& options) { options.arithmetic = eliminate::Options::Arithmetic::gmp; }},
});

}  // namespace

std::vector<std::string> technique_names() {
  std::vector<std::string> names;
  for (const auto& technique : search::techniques()) names.emplace_back(technique.name);
  for (const auto& technique : network_techniques) names.emplace_back(technique.name);
  return names;
}

Options options_without(std::span<const std::string> techniques) {
  Options options;
  for (const std::string& name : techniques) {
    const std::vector<std::string> known = technique_names();
    if (std::ranges::count(known, name) == 0)
      throw InputError(fmt::format("there is no technique '{}'{}", name, suggestion(name, known)));
    const auto* own = std::ranges::find(network_techniques, name, &NetworkTechnique::name);
    own != network_techniques.end() ? own->disable(options.eliminate)
                                    : options.search.disable(search::technique_named(name));
  }
  return options;
}

}  // namespace bayesat::engines
