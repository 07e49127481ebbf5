#include "bayesat/questions/tiny_sweep.hpp"

#include <algorithm>

namespace bayesat::questions {
namespace {

/// About as many multiplications as the planned engine's start would take the time of.
constexpr double most_tiny_work = 12'000;

}  // namespace

TinySweep::TinySweep(const Network& network, const Findings& query, const Findings& evidence)
    : network_(network) {
  feasible_ = gather(query, evidence) && order();
}

std::uint32_t TinySweep::member_for(Vertex vertex) const {
  const auto members = std::span(vertices_).first(size_);
  return static_cast<std::uint32_t>(std::ranges::find(members, vertex) - members.begin());
}

std::optional<std::uint32_t> TinySweep::admit(Vertex vertex) {
  const std::uint32_t member = member_for(vertex);
  if (member == most_vertices) return std::nullopt;
  size_ = std::max(size_, member + 1);
  vertices_[member] = vertex;
  states_[member] = network_[vertex].state_count();
  return member;
}

bool TinySweep::gather(const Findings& query, const Findings& evidence) {
  for (const Findings* findings : {&query, &evidence}) {
    for (const Finding finding : *findings) {
      const auto member = admit(finding.vertex);
      if (!member) return false;
      if (findings == &evidence) observed_ |= bit(*member);
    }
  }
  for (std::uint32_t child = 0; child < size_; ++child) {
    if (std::holds_alternative<NoisyMax>(*node(child).rule)) return false;
    for (const Vertex vertex : node(child).parents) {
      const auto parent = admit(vertex);
      if (!parent) return false;
      parents_[child] |= bit(*parent);
      children_[*parent] |= bit(child);
    }
  }
  return true;
}

double TinySweep::combinations(Set members) const {
  double product = 1;
  for (; members != 0; members &= members - 1) product *= states_[first(members)];
  return product;
}

/// Each step takes the childless vertex that makes the table grow least.
bool TinySweep::order() {
  steps_.reserve(size_);
  Set left = 0, childless = 0, scope = 0;
  for (std::uint32_t member = 0; member < size_; ++member) {
    left |= bit(member);
    if (children_[member] == 0) childless |= bit(member);
  }
  const auto growth = [&](std::uint32_t member) {
    return combinations(parents_[member] & ~observed_ & ~scope) / combinations(bit(member) & scope);
  };
  for (double work = 0; childless != 0;) {
    std::uint32_t best = first(childless);
    for (Set rest = childless ^ bit(best); rest != 0; rest &= rest - 1) {
      if (growth(first(rest)) <= growth(best)) best = first(rest);
    }
    scope = (scope | parents_[best]) & ~observed_ & ~bit(best);
    work += combinations(scope | (bit(best) & ~observed_)) + combinations(parents_[best] | bit(best));
    if (work > most_tiny_work) return false;
    steps_.push_back({best, scope});
    left ^= bit(best);
    childless ^= bit(best);
    for (Set rest = parents_[best]; rest != 0; rest &= rest - 1) {
      if ((children_[first(rest)] & left) == 0) childless |= bit(first(rest));
    }
  }
  return true;
}

}  // namespace bayesat::questions
