#pragma once

#include <cstdint>
#include <optional>

namespace bayesat::sample {

enum class Sampler { importance, mh, gibbs };

struct Options {
  Sampler sampler = Sampler::gibbs;
  /// Runs or moves, over all chains and after warm-up. By default it grows with the number of draws.
  std::optional<std::uint64_t> samples;
  /// Moves that each chain makes first, and leaves out.
  std::optional<std::uint64_t> warm_up;
  /// Fixed, so that the number of threads changes no sample.
  unsigned chains = 8;
  std::uint64_t seed = 0;
  bool fresh_runs = true;
  /// Whether the draws that every run has are taken in turn. If not, each move picks a draw at random.
  bool sweeps = true;
  /// Whether a bounded program gets compiled moves. They need sweeps.
  bool compiles = true;
  bool keep_samples = false;
};

}  // namespace bayesat::sample
