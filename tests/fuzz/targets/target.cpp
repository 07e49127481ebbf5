#include "target.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "bayesat/support/paths.hpp"

namespace bayesat::fuzz {

bool Target::accepts(std::string_view bytes) const {
  static const Budget limits({.memory = 4 << 20, .threads = 1});
  try {
    read({"fuzz", std::string(bytes)}, limits.part({.seconds = 0.5}));
    return true;
  } catch (const InputError&) {
    return false;
  } catch (const Stopped&) {
    return false;
  }
}

const std::vector<Target>& targets() {
  static const std::vector<Target> all = [] {
    std::vector<Target> joined;
    for (const auto table : {model_targets, text_targets, teaching_targets, certificate_targets})
      std::ranges::move(table(), std::back_inserter(joined));
    return joined;
  }();
  return all;
}

Seeds files(const std::string& folder, std::string_view ending, Seeds more) {
  for (const auto& entry : std::filesystem::directory_iterator(testing::source_path(folder))) {
    if (!entry.path().native().ends_with(ending)) continue;
    std::ifstream file(entry.path());
    more.emplace_back(std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>());
  }
  std::ranges::sort(more);
  return more;
}

void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

}  // namespace bayesat::fuzz
