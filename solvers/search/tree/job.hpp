// The search's stack, as a value. No input can overflow it, it can be put down and taken up by any thread,
// and bounds can be read off it.
#pragma once

#include <cstdint>
#include <vector>

#include "bayesat/search/count/tally.hpp"
#include "bayesat/search/tree/incidence.hpp"

namespace bayesat::search {

struct Job;

/// A component, as a range of its job's blocks.
struct Part {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// A component being counted, as the sum of two branches, each a product of smaller components.
struct Frame {
  enum class Stage : std::uint8_t {
    first,    ///< In the branch that the witness was already in.
    between,  ///< The other branch has yet to be shown satisfiable.
    second,
  };

  Part part;
  Stage stage = Stage::first;
  bool has_witness = true;         ///< The component, in the branch below.
  bool branch_has_witness = true;  ///< Without one, no learned clause is used.
  Literal second_literal;
  Tally sum;              ///< Of the finished branch.
  Product product;        ///< Of what is finished in the current branch.
  Job* helper = nullptr;  ///< The job that took over the second branch.

  // How things stood before the decision.
  std::uint32_t level = 0;
  std::size_t trail_size = 0;
  std::size_t pending_size = 0;
  std::size_t blocks_size = 0;
  std::uint64_t steps = 0;
};

/// Its first frame has only a second branch: the one that it took over, or else the whole formula.
struct Job {
  Component component(const Part& part) const {
    return {blocks.data() + part.begin, blocks.data() + part.end};
  }
  std::span<Frame> stack() { return {frames.data(), depth}; }
  std::span<const Frame> stack() const { return {frames.data(), depth}; }
  const Tally& result() const { return frames.front().sum; }

  bool is_whole = false;
  std::vector<Frame> frames;  ///< Those beyond `depth` are kept for their memory.
  std::size_t depth = 0;      ///< 0 once it is finished.
  std::vector<Part> pending;  ///< Components of the open branches that are yet to be counted.
  std::vector<Block> blocks;

  // What a thread needs to take it up.
  std::vector<Literal> trail;
  std::vector<Literal> model;

  // The team's, under its lock.
  bool finished = false;
  Job* waiter = nullptr;
};

}  // namespace bayesat::search
