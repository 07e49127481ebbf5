#include "bayesat/questions/techniques.hpp"

#include <algorithm>

#include "bayesat/engines/options.hpp"

namespace bayesat::questions {

Techniques techniques() {
  return engines::technique_names();
}

std::uint64_t Statistics::operator[](std::string_view name) const {
  const auto found = std::ranges::find(entries, name, &Entry::name);
  return found == entries.end() ? 0 : found->value.value_or(0);
}

}  // namespace bayesat::questions
