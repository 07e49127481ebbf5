#pragma once

#include <cstdint>
#include <optional>

namespace bayesat::search {

/// What an answer took. With several threads the figures vary from run to run.
struct Statistics {
  std::uint32_t variables = 0;  ///< Left open by simplification.
  std::uint64_t clauses = 0;    ///< Left open by simplification.
  /// Of the tree decomposition, if the search lasted long enough to ask for one.
  std::optional<std::uint32_t> width;
  std::uint64_t decisions = 0;
  std::uint64_t conflicts = 0;
  std::uint64_t components = 0;
  std::uint64_t cache_hits = 0;
  std::uint64_t cache_evictions = 0;
  std::uint64_t truth_tables = 0;
  std::uint64_t delegated = 0;  ///< Parts that the delegate counted.
};

}  // namespace bayesat::search
