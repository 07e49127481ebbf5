// What all the samplers' files share: short names for the public types, and the error that a chain may
// excuse.
#pragma once

#include "bayesat/program/distribution.hpp"
#include "bayesat/program/sampled.hpp"

namespace bayesat::sample {

using Options = program::SampleOptions;
using program::Sampled;
using program::Sampler;

/// A run's numbers pass the range of doubles. A vague prior proposes such runs where no chain would stay, as
/// in `poisson (exp x)`, so chains reject them. Only a step of a tuned walk shows that one lies near likely
/// runs.
class TooLarge : public InputError {
 public:
  using InputError::InputError;
};

template <class Weigh>
double impossible_if_too_large(Weigh weigh, bool is_excused = true) {
  try {
    return weigh();
  } catch (const TooLarge&) {
    if (!is_excused) throw;
    return program::impossible;
  }
}

}  // namespace bayesat::sample
