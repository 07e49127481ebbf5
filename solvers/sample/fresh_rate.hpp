// How often a chain proposes a whole fresh run.
#pragma once

#include <algorithm>
#include <cstdint>

#include "bayesat/sample/proposal.hpp"

namespace bayesat::sample {

class FreshRate {
 public:
  /// Call once a round. A fresh run costs about a round, so it comes once in a round, or once in ten moves if
  /// rounds are shorter.
  bool is_due(std::size_t moves_in_round, double scale = 1) {
    const double usual = std::min(1.0, static_cast<double>(moves_in_round) / 9) * scale;
    due_ += lead_ > 2 ? 1 : misses_ >= hopeless ? usual / 100 : usual;
    if (due_ < 1) return false;
    due_ -= 1;
    return true;
  }

  /// The verdict on a fresh run of positive weight. One that fails a test is no miss: where tests tie the
  /// draws together, nothing else may ever move them.
  bool accepts(double log_ratio, bool is_tuning, Random& random) {
    const bool is_accepted = passes(log_ratio, random);
    if (!is_tuning) return is_accepted;
    misses_ = is_accepted ? 0 : std::min(hopeless, misses_ + (log_ratio < -30 ? 16 : 1));
    lead_ += is_accepted ? 1 : 0;
    return is_accepted;
  }
  /// For single-site moves that changed the run. Where fresh runs do so more often, each round makes one.
  void tune(std::size_t changes) { lead_ -= static_cast<std::int64_t>(changes); }

 private:
  /// After this many misses in a row, fresh runs become rare.
  static constexpr unsigned hopeless = 128;

  double due_ = 0;
  unsigned misses_ = 0;
  std::int64_t lead_ = 0;  ///< Of fresh runs over single-site moves, in changes made.
};

}  // namespace bayesat::sample
