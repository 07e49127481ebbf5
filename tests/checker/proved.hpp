#pragma once

#include <optional>
#include <sstream>
#include <string>

#include "bayesat/checker/check.hpp"

namespace bayesat::testing {

/// The JSON value under `key` of what the checker proves, without its quotes; or else "refused: " and why.
inline std::string proved(const std::string& model, const std::string& certificate,
                          const std::string& key = "count") {
  std::stringbuf text(certificate);
  try {
    for (auto [name, value] : checker::check(model, text).json) {
      std::erase(value, '"');
      if (name == key) return value;
    }
    return "no such key";
  } catch (const checker::Invalid& invalid) {
    return std::string("refused: ") + invalid.what();
  } catch (const checker::Unreadable& unreadable) {
    return std::string("refused: ") + unreadable.what();
  }
}

inline std::string certificate(const std::string& steps) {
  return "bayesat-certificate 1\n" + steps + "\nend\n";
}

}  // namespace bayesat::testing
