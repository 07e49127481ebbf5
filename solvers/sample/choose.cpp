#include "bayesat/sample/choose.hpp"

namespace bayesat::sample {

Sampled sample_by_best(const program::Program& program, Options options, bool prefers_chains,
                       std::string& reason, const Budget& budget) {
  constexpr std::uint64_t trial_runs = 400;
  constexpr double least_efficiency = 0.1;
  // The chains start at the heaviest run, so that they cannot overlook what made importance sampling fail.
  Script heaviest;
  const auto by = [&](Sampler sampler) {
    options.sampler = sampler;
    return sample(program, options, budget, &heaviest);
  };
  const auto by_importance = [&]() -> std::optional<Sampled> {
    try {
      return by(Sampler::importance);
    } catch (const NoRunFound&) {
      return std::nullopt;
    } catch (const TooLarge&) {  // A chain keeps away from such runs.
      return std::nullopt;
    }
  };
  if (!prefers_chains &&
      trial_efficiency(program, trial_runs, ~options.seed, budget, &heaviest) >= least_efficiency) {
    reason += "trial runs have even weights";
    std::optional<Sampled> runs = by_importance();
    if (runs && (runs->doubts.empty() || runs->has_heavy_tail)) return std::move(*runs);
    reason += ", but importance sampling was not reliable";
    return by(Sampler::gibbs);
  }
  if (!prefers_chains) reason += "trial runs have uneven weights";
  Sampled chains = by(Sampler::gibbs);
  if (chains.doubts.empty() || chains.has_heavy_tail) return chains;
  std::optional<Sampled> runs = by_importance();
  if (!runs || !runs->doubts.empty()) return chains;
  reason += ", but the chains were not reliable";
  return std::move(*runs);
}

}  // namespace bayesat::sample
