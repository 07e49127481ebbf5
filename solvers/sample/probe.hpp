// Looks at the values that a sampler did not come to.
//
// Chains that all miss a value agree with each other, so no statistic of their samples can show it. The value
// may be improbable, as a wrong label is in a clear mixture. Or it may be likely but out of reach, because
// other draws would have to change with it. A probe tells the two apart. It forces the value, holds it while
// the other draws adapt, and lets go. A chain enters a value as often as it leaves it, so one that is never
// entered but is left at once has next to no mass. If the chain stays, that mass is unknown.
//
// A continuous or wide draw has too many values to probe. But the constants that it is compared with, as in
// `u < 1e-6`, cut its range into a few intervals, and one value of each is probed in the same way.
#pragma once

#include "bayesat/sample/chain.hpp"

namespace bayesat::sample {

/// A run that the samples may lack.
struct MissedRun {
  double log_weight;           ///< After a chain, its odds. After independent runs, on the scale of theirs.
  std::vector<double> result;  ///< Its booleans and numbers.
};

struct ProbeFindings {
  const program::Term* unreached = nullptr;  ///< A draw that stayed at a value that it had never come to.
  const program::Term* unmoved = nullptr;    ///< A continuous draw that never changed.
  std::vector<MissedRun> missed;
  bool has_likelier_combination =
      false;  ///< Several draws at once have values that make the run far likelier.
};

/// Remembers each draw's current value as one that the chain comes to. Returns whether some draw is so near 0
/// that its neighbours' reciprocals may overflow.
bool note_values(Chain& chain);

/// For one of `chains` chains, after its `moves` moves. They divide the values among them.
ProbeFindings probe_chain(Chain& chain, std::uint64_t moves, std::size_t position, std::size_t chains);

/// Finds a likely run for each value, to compare with the `made` independent runs from this proposal. The
/// chain is not compiled.
std::vector<MissedRun> probe_runs(Chain& chain, RareValueProposal proposal, std::uint64_t made);

}  // namespace bayesat::sample
