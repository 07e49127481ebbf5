// libFuzzer's entry points, for the target that $BAYESAT_FUZZ names. scripts/fuzz runs it.
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "targets/target.hpp"

namespace {
const bayesat::fuzz::Target* chosen = nullptr;
}

/// Without a target, lists them all. If the first argument is a folder, it gets the target's seeds.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** words) {
  const char* const name = std::getenv("BAYESAT_FUZZ");
  for (const auto& target : bayesat::fuzz::targets()) {
    if (name == nullptr) std::cout << target.name << '\n';
    if (name != nullptr && target.name == name) chosen = &target;
  }
  if (name != nullptr && chosen == nullptr) std::cerr << "there is no fuzz target '" << name << "'\n";
  if (chosen == nullptr) std::exit(name == nullptr ? 0 : 2);
  const std::filesystem::path corpus = *count > 1 ? (*words)[1] : "";
  for (std::size_t i = 0; i < chosen->seeds.size() && is_directory(corpus); ++i)
    std::ofstream(corpus / ("seed-" + std::to_string(i))) << chosen->seeds[i];
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen->accepts({reinterpret_cast<const char*>(data), size});
  return 0;
}
