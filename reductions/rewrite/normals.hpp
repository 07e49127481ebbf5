// Normals whose means are affine in other normals, and the readings of them.
//
// All that is done to them is the reversal of an arc: x -> y becomes y -> x, by Bayes' rule (Shachter and
// Kenley's Gaussian influence diagrams). A normal whose arcs are all reversed is demanded by nothing, and a
// reading with no arc left into it is a constant factor.
#pragma once

#include <set>

#include "bayesat/reductions/rewrite/residual.hpp"
#include "bayesat/reductions/simplify.hpp"

namespace bayesat::reductions {

class Normals {
 public:
  Normals(Residual& residual, const SimplifyOptions& options, const Budget& budget)
      : residual_(residual), options_(options), budget_(budget) {}

  struct Use {
    bool is_pinned = false;  ///< It is used other than in a mean.
    /// Its mean has a part that may fail or depend on anything, so no arc into it is reversed.
    bool is_opaque = false;
    std::optional<Rational> seen;  ///< For a reading that every run makes.
  };
  /// Parents first.
  void add(const program::Site& site, Law law, Use use);

  void rewrite();

 private:
  using Sites = std::set<const program::Site*, Earlier>;
  struct Node : Use {
    Law* law = nullptr;
    Sites children;
    Sites readings;
    /// The one reading in which this is the latest normal.
    const program::Site* leads = nullptr;
    bool feeds_opaque = false;
    bool is_gone = false;
  };

  Node& node(const program::Site* site) { return nodes_.at(site); }
  void link(const program::Site* child, bool on);
  void spend(const Law& x, const Law& y);
  Affine surprise(const program::Site* child);
  void reverse(const program::Site* parent, const program::Site* child);
  void combine(const program::Site* kept, const program::Site* reading, const program::Site* normal);
  void file(const program::Site* reading);
  void absorb(const program::Site* normal, const program::Site* reading);
  std::size_t bits(const program::Site* normal);
  bool can_integrate(const program::Site* normal);
  void integrate(const program::Site* normal);
  void integrate_all();

  Residual& residual_;
  const SimplifyOptions& options_;
  const Budget& budget_;
  double work_ = 0;
  std::unordered_map<const program::Site*, Node> nodes_;
  std::vector<const program::Site*> normals_;
  std::vector<const program::Site*> readings_;
};

}  // namespace bayesat::reductions
