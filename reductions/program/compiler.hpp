// Gives each site of a program's graph its view, on demand, and builds the network on the way.
#pragma once

#include <unordered_map>

#include "bayesat/reductions/program/entry_pool.hpp"
#include "bayesat/reductions/program/recursion.hpp"
#include "bayesat/reductions/program_network.hpp"

namespace bayesat::reductions {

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
  const program::Term* reading = nullptr;

  /// Of at most one vertex.
  View& view(const program::Site& site);

 private:
  const View* known(const program::Site& site) const;
  View& unsettled_view(const program::Site& site);
  View& operand(const program::Site& site, std::size_t position);
  View compile(const program::Site& site);
  View draw(const program::Site& site, const ViewBuilder::Views& inputs);
  ViewBuilder::Masses score(const program::Site& site, std::span<const program::Value> inputs);
  View fold(const program::Site& site);
  View fill_in(View marked, std::span<const program::Site* const> others, const program::Guard* guard);
  View step(const program::Site& site, const ViewBuilder::Views& inputs);
  std::size_t nesting(const program::Guard* guard);
  void enter_branch(const program::Site& site);
  void foresee(double entries) const;
  void charge(double entries);
  template <class Work>
  Entry attempt(const program::Site& site, Entries row, Work work);

  ReductionLimits limits_;
  Rational unit_;
  std::unordered_map<const program::Site*, View> views_;
  RecursionWatch watch_;
  struct Branch {
    const program::Site* site;
    std::size_t nesting;  ///< The tests around it in the unfolded text.
  };
  std::vector<Branch> branches_;  ///< Those on draws that wait for the site in hand.
  std::unordered_map<const program::Guard*, std::size_t> nestings_;
  double entries_ = 0;
  double nested_entries_ = 0;
};

}  // namespace bayesat::reductions
