#pragma once

#include "bayesat/base/random.hpp"
#include "bayesat/formats/story.hpp"
#include "bayesat/questions/program.hpp"
#include "bayesat/sample/sample.hpp"
#include "bayesat/support/catch.hpp"

namespace bayesat::testing {

program::Program story(const std::string& text);
/// A file of instances/programs.
program::Program instance(const std::string& file);
/// A small program with finitely many runs, in which no run fails.
std::string random_story(Random& random);
/// Both chains, each with random picks, with sweeps, and compiled where it can be.
std::vector<sample::Options> every_chain();
/// Requires the sampled mean to lie within 4.5 of its own standard errors of the truth.
void check_mean(const sample::Sampled& sampled, double truth);
/// Requires each component's two means to lie within 5 standard errors of each other.
void check_same_means(const sample::Sampled& first, const sample::Sampled& second);

}  // namespace bayesat::testing
