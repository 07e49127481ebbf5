// The order in which a small question's vertices are summed out: children first, so that one table, over the
// parents still to come, is all that is ever held. Sets of vertices are machine words.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "bayesat/network/question.hpp"

namespace bayesat::questions {

/// The vertices that a question names, and their ancestors, numbered from 0.
class TinySweep {
 public:
  using Set = std::uint64_t;
  static constexpr std::uint32_t most_vertices = 64;

  struct Step {
    std::uint32_t member;
    Set scope;  ///< Of the table that the step leaves.
  };

  /// Gives up if there are too many ancestors, or the steps would take longer than a plan does.
  TinySweep(const Network& network, const Findings& query, const Findings& evidence);

  const Network& network() const { return network_; }
  bool is_feasible() const { return feasible_; }
  std::span<const Step> steps() const { return steps_; }
  const Node& node(std::uint32_t member) const { return network_[vertices_[member]]; }
  std::uint32_t states(std::uint32_t member) const { return states_[member]; }
  /// The number of members, for a vertex that is none.
  std::uint32_t member_for(Vertex vertex) const;
  Set observed() const { return observed_; }

  static Set bit(std::uint32_t member) { return Set{1} << member; }
  static std::uint32_t first(Set members) { return static_cast<std::uint32_t>(std::countr_zero(members)); }

 private:
  /// Nothing if there is no room.
  std::optional<std::uint32_t> admit(Vertex vertex);
  bool gather(const Findings& query, const Findings& evidence);
  double combinations(Set members) const;
  bool order();

  const Network& network_;
  std::uint32_t size_ = 0;
  std::array<Vertex, most_vertices> vertices_{};
  std::array<std::uint32_t, most_vertices> states_{};
  std::array<Set, most_vertices> parents_{}, children_{};
  Set observed_ = 0;
  std::vector<Step> steps_;
  bool feasible_ = false;
};

}  // namespace bayesat::questions
