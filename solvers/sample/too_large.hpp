// Runs whose numbers pass the range of doubles.
#pragma once

#include "bayesat/program/distribution.hpp"

namespace bayesat::sample {

/// A vague prior proposes such runs where no chain would ever stay, as in
/// `poisson (exp x)`, so chains reject them. Only a step of a tuned walk shows that one lies near likely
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
