// The public calls name techniques; the engines take options. This is the one translation between them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "bayesat/eliminate/options.hpp"
#include "bayesat/search/options.hpp"

namespace bayesat::engines {

struct Options {
  search::Options search;
  eliminate::Options eliminate;
};

/// The counter's techniques, and then the network engine's.
std::vector<std::string> technique_names();

/// Throws InputError, with the nearest name, for a technique that neither engine has.
Options options_without(std::span<const std::string> techniques);

}  // namespace bayesat::engines
