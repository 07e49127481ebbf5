// The families that `generate` knows, each with the options that it takes.
#pragma once

#include <variant>

#include "bayesat/commands/call.hpp"
#include "bayesat/generate/formulas.hpp"
#include "bayesat/generate/networks.hpp"

namespace bayesat::commands {

using Generated = std::variant<generate::GeneratedFormula, generate::GeneratedNetwork>;

struct Family {
  std::string_view name;
  std::string_view usage;  ///< Names every option that it takes.
  std::string_view summary;
  Generated (*make)(const Call&, Random&);
};

std::span<const Family> families();
const std::vector<Option>& family_options();

}  // namespace bayesat::commands
