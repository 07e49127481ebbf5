// The samplers' short names for their public types.
#pragma once

#include "bayesat/program/sampled.hpp"

namespace bayesat::sample {

using Options = program::SampleOptions;
using program::Sampled;
using program::Sampler;

}  // namespace bayesat::sample
