// Gives each site of a program's graph its view, on demand, and builds the network on the way.
#pragma once

#include <optional>
#include <unordered_map>

#include "bayesat/program/syntax.hpp"
#include "bayesat/reductions/program/views.hpp"
#include "bayesat/reductions/program_network.hpp"

namespace bayesat::reductions {

// Notices that a recursion under branches on draws goes round in a circle.
//
// An argument steers if it can reach a test, an index or a parameter inside its def; a counter that is only
// returned does not. When a call's steering arguments range over the same values as those of a call around
// it, the reduction would do the same again for ever.

class RecursionWatch {
 public:
  explicit RecursionWatch(std::function<const View*(const Site&)> known) : known_(std::move(known)) {}

  /// Told of each branch on draws, and of how many enclose it.
  bool repeats(const Site& branch, std::size_t depth);

 private:
  const std::vector<std::uint32_t>& steering_slots(const Term& definition);
  std::vector<Entry> range_of(const Site& argument) const;

  std::function<const View*(const Site&)> known_;
  std::map<const Term*, std::vector<std::uint32_t>> steering_;
  /// The enclosing calls at each depth that is a power of two, as in Brent's search for a cycle.
  std::array<const program::Frame*, 64> marks_{};
};

class SiteCompiler {
 public:
  /// Each density is divided by `unit`, to make it a probability. That changes no answer, as all runs of
  /// positive weight have equally many.
  SiteCompiler(const program::Program& program, const ReductionLimits& limits, Rational unit,
               const Budget& budget);

  program::Graph graph;
  ViewBuilder builder;
  EntryPool entry_pool;
  /// If this exceeds the unit, the network is wrong.
  Rational largest_density;
  /// A continuous reading, in a branch if there is one.
  const Term* reading = nullptr;

  /// Of at most one vertex.
  View& view(const Site& site);

 private:
  const View* known(const Site& site) const;
  View& unsettled_view(const Site& site);
  View& operand(const Site& site, std::size_t position);
  View compile(const Site& site);
  View draw(const Site& site, const ViewBuilder::Views& inputs);
  ViewBuilder::Masses score(const Site& site, std::span<const Value> inputs);
  View fold(const Site& site);
  View fill_in(View marked, std::span<const Site* const> others, const program::Guard* guard);
  View step(const Site& site, const ViewBuilder::Views& inputs);
  std::size_t nesting(const program::Guard* guard);
  void enter_branch(const Site& site);
  void foresee(double entries) const;
  void charge(double entries);
  template <class Work>
  Entry attempt(const Site& site, Entries row, Work work);

  ReductionLimits limits_;
  Rational unit_;
  std::unordered_map<const Site*, View> views_;
  RecursionWatch watch_;
  struct Branch {
    const Site* site;
    std::size_t nesting;  ///< The tests around it in the unfolded text.
  };
  std::vector<Branch> branches_;  ///< Those on draws that wait for the site in hand.
  std::unordered_map<const program::Guard*, std::size_t> nestings_;
  double entries_ = 0;
  double nested_entries_ = 0;
};

/// A program with the same answer and errors, in which no def calls itself in both arms of a branch where one
/// call would do. Nothing if no branch has that form.
std::optional<program::Program> merge_calls(const program::Program& program);

}  // namespace bayesat::reductions
