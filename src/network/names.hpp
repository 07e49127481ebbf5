// Vertices and states by name. Names are case-sensitive text: a state called `1` is not an index.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "bayesat/network/question.hpp"

namespace bayesat {

/// An index of a network, which must outlive it and stay in place. A look-up takes constant time.
class Names {
 public:
  explicit Names(const Network& network);

  /// Takes in a vertex that was added since, unless its name is taken.
  bool add(Vertex vertex);

  std::optional<Vertex> find(std::string_view name) const;
  std::optional<State> find(Vertex vertex, std::string_view state) const;

  /// These throw an InputError that suggests the nearest name.
  Vertex vertex(std::string_view name) const;
  State state(Vertex vertex, std::string_view name) const;
  Finding finding(std::string_view vertex_name, std::string_view state_name) const;

 private:
  static constexpr Vertex nobody{UINT32_MAX};
  /// The names stay in the network: millions of them cost no allocation here.
  struct Slot {
    std::uint32_t hash = 0;
    Vertex vertex = nobody;
  };

  /// The slot that holds the name, or else the free one where it belongs.
  std::size_t slot_of(std::string_view name, std::uint32_t hash) const;
  void grow();

  const Network* network_;
  std::vector<Slot> slots_;  ///< Linear probing, at most half full.
  std::size_t count_ = 0;
  /// For the lists of states that are too long to search one by one.
  std::unordered_map<SharedStates, std::unordered_map<std::string_view, State>> long_lists_;
};

}  // namespace bayesat
