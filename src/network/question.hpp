// What can be asked of a network.
#pragma once

#include <optional>
#include <vector>

#include "bayesat/network/network.hpp"

namespace bayesat {

struct Finding {
  Vertex vertex;
  State state;

  bool operator==(const Finding&) const = default;
};

/// A conjunction. Two findings that contradict each other make it impossible.
using Findings = std::vector<Finding>;

/// Soft evidence: every outcome is weighted by the entry for this vertex's state. No entry is negative.
struct Likelihood {
  Vertex vertex;
  std::vector<Rational> weights;
};

struct Evidence {
  Findings findings;
  std::vector<Likelihood> likelihoods;
};

struct Threshold {
  Rational value;
  bool or_equal = false;
};

/// Pr(query given evidence), or with no query Pr(evidence). A threshold makes it TI, or STI. With `over`, it
/// is about the most probable states of those vertices instead: MAP, or MPE when they are all.
struct Question {
  Findings query;
  Evidence evidence;
  std::optional<Threshold> threshold;
  std::optional<std::vector<Vertex>> over;
};

}  // namespace bayesat
