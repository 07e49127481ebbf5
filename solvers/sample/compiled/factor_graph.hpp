// The factors of a bounded program, and the draws that each may read.
//
// A trace knows only the branches that its run took. Compiled moves need to know them all, so this unfolds
// every arm and item in reach, and gives up if they are far more than one run's.
#pragma once

#include <optional>

#include "bayesat/sample/fresh_run.hpp"
#include "bayesat/sample/options.hpp"
#include "bayesat/sample/trace.hpp"

namespace bayesat::sample {

class FactorGraph {
 public:
  using Site = program::Site;
  /// Positions in draws() or factors(), in rising order.
  using Places = std::vector<std::uint32_t>;
  static constexpr std::size_t max_scope = 64;

  /// A term of the run's weight: an effect, or a draw's own mass or density.
  struct Factor {
    const Site* site;
    Places scope;  ///< The draws that it may read, apart from itself.
  };
  struct Draw {
    const Site* site;
    std::uint32_t factor;
    Places uses;  ///< The other factors that may read it.
  };

  /// Nothing if the program is not bounded, if a factor may read more than `max_scope` draws, or if a draw
  /// that some run lacks has a distribution that depends on others. The trace must have found its permanent
  /// draws.
  static std::optional<FactorGraph> of(const Trace& trace);

  /// Those that may bear on a condition, parents first. The rest are barren: only the result reads them.
  const std::vector<Draw>& draws() const { return draws_; }
  /// A draw's factor comes before those that read it.
  const std::vector<Factor>& factors() const { return factors_; }
  /// Cell::absent for a barren draw.
  std::uint32_t place(const Site& draw) const {
    return draw.id < places_.size() ? places_[draw.id] : Cell::absent;
  }
  /// For each draw, whether a factor may read it through a branch, an index or another site that steps.
  std::vector<bool> behind_steps() const;

 private:
  struct Unbounded {};

  explicit FactorGraph(const Trace& trace);
  void check_size(const Site& site) const;
  void add_effect(const Site& effect);
  void add_factor(const Site& site, Places scope);
  std::size_t densities(const Site& effect) const;
  const Places& scope_of(const Site& site);
  Places scope_below(const Site& site);
  template <class Visit>
  void for_each_below(const Site& site, Visit visit) const;
  template <class Visit>
  void explore(std::vector<const Site*> sites, Visit visit) const;

  program::Graph* graph_;
  std::size_t most_sites_;
  std::size_t most_draws_;
  std::vector<Draw> draws_;
  std::vector<Factor> factors_;
  // By site.
  std::vector<std::uint32_t> places_;
  std::vector<bool> is_permanent_;
  std::deque<std::optional<Places>> scopes_;
};

/// What the three kinds of compiled move share.
struct Model {
  FactorGraph factor_graph;
  FreshRun& run;  ///< Evaluates whatever has no quicker form.
  Random& random;
  Sampler sampler;
  /// Of the factor graph's draws.
  DrawValues state;
  /// The draws that already have a move of some kind.
  std::vector<bool> has_move;
  std::uint32_t held = Cell::absent;  ///< A discrete draw that no move may change.

  std::uint32_t size() const { return static_cast<std::uint32_t>(factor_graph.draws().size()); }
  Cell& draw_cell(std::uint32_t draw) const { return run.cells().of(*factor_graph.draws()[draw].site); }
  Cell& factor_cell(std::uint32_t factor) const {
    return run.cells().of(*factor_graph.factors()[factor].site);
  }
};

}  // namespace bayesat::sample
