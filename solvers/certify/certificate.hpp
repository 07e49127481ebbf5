// Certificates for networks, in the format of docs/certificates/networks.md. A certificate states a question
// and gives the checker a plan for each of two sums. It holds no answer, so nothing is computed here but
// plans.
#pragma once

#include "bayesat/base/budget.hpp"
#include "bayesat/network/question.hpp"

namespace bayesat::certify {

/// About Pr(query given evidence and `always`).
struct Claim {
  Evidence query;
  Evidence evidence;
  Findings always;  ///< The network's file lists these itself, so the certificate does not.
  std::optional<Threshold> threshold;
  bool is_exact;  ///< Whether the checker is to find the fraction. Always so without a threshold.
};

/// Throws Stopped, as declined, if the checker would need a table beyond its limit.
std::string certificate(const Network& network, const Claim& claim, const Budget& budget);

}  // namespace bayesat::certify
