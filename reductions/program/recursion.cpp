#include "bayesat/reductions/program/recursion.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "bayesat/program/deep.hpp"

namespace bayesat::reductions {
namespace {

using program::Frame;
using program::Site;
using program::Term;

/// Shallower recursions are cheap to follow to their end.
constexpr std::size_t least_watched_depth = 32;

/// Collects the names that steer in one def, going up through each block.
struct Steering {
  const Term& def;
  std::set<std::string> names;
  bool result_steers = false;

  bool binds_one(const Term& pattern) const {
    if (program::stack_is_low()) return program::on_new_stack([&] { return binds_one(pattern); });
    return names.contains(pattern.name) ||
           std::ranges::any_of(pattern.parts, [&](const Term* part) { return binds_one(*part); });
  }

  bool part_steers(const Term& term, std::size_t i, bool steers) const {
    using enum Term::Kind;
    if (term.kind == call) return term.callee != &def || names.contains(def[i + 1].name);
    if (term.kind == bind || term.kind == let)
      return i == 1 && (term.target != nullptr || binds_one(term[0]));
    if (term.kind == branch) return i == 0 || steers;
    return steers || (term.kind != operation && term.kind != tuple && term.kind != array &&
                      term.kind != give && term.kind != block);
  }

  void visit(const Term& term, bool steers) {
    if (program::stack_is_low()) return program::on_new_stack([&] { visit(term, steers); });
    if (steers && term.kind == Term::Kind::name) names.insert(term.name);
    if (steers && term.callee == &def) result_steers = true;
    for (std::size_t i = term.parts.size(); i-- > 0;) visit(term[i], part_steers(term, i, steers));
  }
};

/// The frame of the call that `frame` is, or whose loop it is a turn of. Null outside all calls.
const Frame* enclosing_call(const Frame* frame) {
  while (frame != nullptr && frame->term->kind != Term::Kind::call) frame = frame->outer;
  return frame;
}

}  // namespace

const std::vector<std::uint32_t>& RecursionWatch::steering_slots(const Term& definition) {
  const auto [place, is_new] = steering_.try_emplace(&definition);
  if (!is_new) return place->second;
  Steering found{definition};
  const auto size = [&] { return found.names.size() + (found.result_steers ? 1 : 0); };
  for (std::size_t before = SIZE_MAX; std::exchange(before, size()) != size();) {
    found.visit(definition[0], found.result_steers);
  }
  for (const Term* parameter : std::span(definition.parts).subspan(1)) {
    if (found.names.contains(parameter->name)) place->second.push_back(parameter->slot);
  }
  return place->second;
}

/// Empty if nothing has demanded it.
std::vector<Entry> RecursionWatch::range_of(const Site& argument) const {
  const Site& site = argument.unfolded != nullptr ? *argument.unfolded : argument;
  if (site.kind == Site::Kind::constant) return {Entry::of(site.value)};
  const View* view = known_(site);
  return view != nullptr ? view->entries : std::vector<Entry>();
}

bool RecursionWatch::repeats(const Site& branch, std::size_t depth) {
  if (depth < least_watched_depth) return false;
  // The branch's own call may not have looked at its arguments yet, but its caller has come as far as
  // calling.
  const Frame* own = enclosing_call(branch.frame);
  const Frame* call = own != nullptr ? enclosing_call(own->origin) : nullptr;
  const Frame*& mark = marks_[std::bit_width(depth)];
  if (std::has_single_bit(depth)) mark = call;
  if (call == nullptr || mark == nullptr || mark->term->callee != call->term->callee ||
      call->depth < mark->depth + 8) {
    return false;
  }
  const bool is_alike = std::ranges::all_of(steering_slots(*call->term->callee), [&](std::uint32_t slot) {
    return range_of(*call->slots[slot].site) == range_of(*mark->slots[slot].site);
  });
  while (is_alike && call != nullptr && call != mark) call = call->origin;
  return is_alike && call == mark;
}

}  // namespace bayesat::reductions
