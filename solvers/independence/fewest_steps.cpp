#include "bayesat/independence/fewest_steps.hpp"

#include <algorithm>
#include <numeric>

#include "bayesat/base/lists.hpp"

namespace bayesat::independence {
namespace {

using Fact = std::uint32_t;
using Facts = std::vector<Fact>;

/// Counted rather than timed, so that the answer is the same on every machine.
constexpr std::size_t allowance = 250'000'000;

/// What can be inferred when only some facts are allowed on the way.
class Reach {
 public:
  Reach(const InferenceSystem& system, std::size_t& work)
      : system_(system), work_(work), uses_(Lists<Use>::grouped(system.facts, [&](auto put) {
          for (const auto& [first, second, result] : system.inferences) {
            put(first, Use{second, result});
            if (second != first) put(second, Use{first, result});
          }
        })) {
    flags_.assign(system.facts, 0);
    std::fill_n(flags_.begin(), system.premises, inferable);
    for (Fact premise = 0; premise < system.premises; ++premise) allow(premise);
    start_ = flags_;
  }

  void reset() {
    flags_ = start_;
    work_ += flags_.size() / 16;
  }

  /// Allows a fact, unless the goal would then be reached.
  bool allow(Fact fact) {
    trail_.clear();
    pending_.clear();
    raise(fact, allowed);
    for (std::size_t next = 0; next < pending_.size() && !reached(system_.goal); ++next) {
      const auto uses = uses_[pending_[next]];
      work_ += uses.size();
      for (const Use& use : uses) {
        if (reached(use.partner)) raise(use.result, inferable);
      }
    }
    ++work_;
    if (!reached(system_.goal)) return true;
    for (const auto& [changed, flag] : trail_) flags_[changed] ^= flag;
    return false;
  }

 private:
  struct Use {
    Fact partner;
    Fact result;
  };
  static constexpr std::uint8_t allowed = 1;
  static constexpr std::uint8_t inferable = 2;

  bool reached(Fact fact) const { return flags_[fact] == (allowed | inferable); }
  void raise(Fact fact, std::uint8_t flag) {
    if ((flags_[fact] & flag) != 0) return;
    flags_[fact] |= flag;
    trail_.emplace_back(fact, flag);
    if (reached(fact)) pending_.push_back(fact);
  }

  const InferenceSystem& system_;
  std::size_t& work_;
  Lists<Use> uses_;
  std::vector<std::uint8_t> flags_;
  std::vector<std::uint8_t> start_;
  std::vector<std::pair<Fact, std::uint8_t>> trail_;
  Facts pending_;
};

class Search {
 public:
  Search(const InferenceSystem& system, Facts known, const Budget& budget)
      : budget_(budget),
        reach_(system, work_),
        best_(std::move(known)),
        status_(system.facts, Status::open),
        order_(system.facts - system.premises) {
    std::iota(order_.begin(), order_.end(), system.premises);
  }

  Steps run() {
    extend();
    return {best_, work_ <= allowance};
  }

 private:
  enum class Status : std::uint8_t { open, chosen, banned };

  bool allow_all(const Facts& facts) {
    return std::ranges::all_of(facts, [&](Fact fact) { return reach_.allow(fact); });
  }

  /// The open facts of each known landmark that no chosen fact meets, the smallest first.
  std::vector<Facts> unmet_landmarks() {
    std::vector<Facts> unmet;
    for (const auto landmark : landmarks_) {
      work_ += landmark.size();
      if (std::ranges::any_of(landmark, [&](Fact fact) { return status_[fact] == Status::chosen; })) continue;
      Facts& open = unmet.emplace_back();
      std::ranges::copy_if(landmark, std::back_inserter(open),
                           [&](Fact fact) { return status_[fact] == Status::open; });
      work_ += 4 * landmark.size();
    }
    std::ranges::stable_sort(unmet, {}, &Facts::size);
    return unmet;
  }

  /// The open facts of a new landmark that avoids `avoided`; nothing if those lead to the goal. Banned facts
  /// are tried last, so that the landmark holds as many of them, and as few open ones, as it can.
  std::optional<Facts> learn_landmark(const Facts& avoided) {
    reach_.reset();
    if (!allow_all(avoided)) return std::nullopt;
    Facts landmark;
    work_ += 2 * order_.size();
    for (const Fact fact : order_) {
      if (status_[fact] != Status::banned && !reach_.allow(fact)) landmark.push_back(fact);
    }
    Facts open = landmark;
    for (const Fact fact : order_) {
      if (status_[fact] == Status::banned && !reach_.allow(fact)) landmark.push_back(fact);
    }
    landmarks_.add(landmark);
    return open;
  }

  /// The smallest landmark to branch on; nothing if no shorter derivation holds the chosen facts.
  std::optional<Facts> branches() {
    std::optional<Facts> smallest;
    Facts taken = chosen_;
    std::vector<bool> is_taken(status_.size());
    std::size_t bound = chosen_.size();
    const auto pack = [&](const Facts& landmark) {
      if (!smallest || landmark.size() < smallest->size()) smallest = landmark;
      if (std::ranges::any_of(landmark, [&](Fact fact) { return is_taken[fact]; })) return;
      for (const Fact fact : landmark) is_taken[fact] = true;
      taken.insert(taken.end(), landmark.begin(), landmark.end());
      bound += landmark.empty() ? best_.size() : 1;
    };
    for (const Facts& landmark : unmet_landmarks()) pack(landmark);
    while (bound < best_.size()) {
      const std::optional<Facts> landmark = learn_landmark(taken);
      if (!landmark) break;
      pack(*landmark);
    }
    if (bound >= best_.size()) return std::nullopt;
    if (!smallest) best_ = chosen_;
    return smallest;
  }

  /// Recurses no deeper than the best derivation is long.
  void extend() {
    budget_.check();
    const Facts candidates = branches().value_or(Facts{});
    for (const Fact fact : candidates) {
      if (work_ > allowance) break;
      status_[fact] = Status::chosen;
      chosen_.push_back(fact);
      extend();
      chosen_.pop_back();
      status_[fact] = Status::banned;
    }
    for (const Fact fact : candidates) status_[fact] = Status::open;
  }

  const Budget& budget_;
  std::size_t work_ = 0;
  Reach reach_;
  Lists<Fact> landmarks_;
  Facts best_;
  Facts chosen_;
  std::vector<Status> status_;
  /// The easiest facts are allowed first, which peels landmarks off in disjoint layers. A random order took
  /// up to a hundred times the work.
  Facts order_;
};

}  // namespace

Steps fewest_steps(const InferenceSystem& system, std::vector<std::uint32_t> known, const Budget& budget) {
  if (known.size() <= 1) return {std::move(known), true};
  return Search(system, std::move(known), budget).run();
}

}  // namespace bayesat::independence
