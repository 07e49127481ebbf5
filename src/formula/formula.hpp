#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bayesat/base/lists.hpp"
#include "bayesat/formula/literal.hpp"

namespace bayesat {

inline constexpr std::uint32_t max_variables = 20'000'000;

using Clause = std::span<const Literal>;
/// A value for each variable.
using Assignment = std::vector<bool>;

/// A CNF as it was written: clauses may be empty, repeated or tautological, and may repeat a literal.
/// Its models range over all its variables, used or not.
struct Formula {
  std::uint32_t variables = 0;
  Lists<Literal> clauses;

  Variable add_variable() { return Variable{variables++}; }
  bool satisfied_by(const Assignment& assignment) const;
  bool operator==(const Formula&) const = default;
};

}  // namespace bayesat
