// Unfolds all that a run might demand, counts each site's uses, and finds the normals among them.
#pragma once

#include <set>

#include "bayesat/reductions/rewrite/residual.hpp"
#include "bayesat/reductions/simplify.hpp"

namespace bayesat::reductions {

// Normals whose means are affine in other normals, and the readings of them.
//
// All that is done to them is the reversal of an arc: x -> y becomes y -> x, by Bayes' rule (Shachter and
// Kenley's Gaussian influence diagrams). A normal whose arcs are all reversed is demanded by nothing, and a
// reading with no arc left into it is a constant factor.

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
  void add(const Site& site, Law law, Use use);

  void rewrite();

 private:
  using Sites = std::set<const Site*, Earlier>;
  struct Node : Use {
    Law* law = nullptr;
    Sites children;
    Sites readings;
    /// The one reading in which this is the latest normal.
    const Site* leads = nullptr;
    bool feeds_opaque = false;
    bool is_gone = false;
  };

  Node& node(const Site* site) { return nodes_.at(site); }
  void link(const Site* child, bool on);
  void spend(const Law& x, const Law& y);
  Affine surprise(const Site* child);
  void reverse(const Site* parent, const Site* child);
  void combine(const Site* kept, const Site* reading, const Site* normal);
  void file(const Site* reading);
  void absorb(const Site* normal, const Site* reading);
  std::size_t bits(const Site* normal);
  bool can_integrate(const Site* normal);
  void integrate(const Site* normal);
  void integrate_all();

  Residual& residual_;
  const SimplifyOptions& options_;
  const Budget& budget_;
  double work_ = 0;
  std::unordered_map<const Site*, Node> nodes_;
  std::vector<const Site*> normals_;
  std::vector<const Site*> readings_;
};

class Survey {
 public:
  /// Thrown at a recursion on draws, a loop of drawn length or an endless array, which have no flat form.
  struct Unbounded {};

  explicit Survey(Graph& graph) : graph_(graph) {}

  /// The effects that every run reaches, in order.
  std::vector<const Site*> list_effects();
  /// Of the result, and of the effects that are not dropped.
  void visit_all(const Residual& residual);
  void add_normals(const Residual& residual, Normals& normals);

  /// In the order of their first use.
  const std::vector<const Site*>& sites() const { return sites_; }
  std::size_t uses(const Site& site) const { return facts_.at(&site).uses; }
  /// To blame for whatever was thrown.
  const Site* latest() const { return latest_; }

 private:
  struct Facts {
    std::size_t uses = 0;
    bool is_pinned = false;
    std::optional<bool> is_normal;
  };

  void list_effects(const Site& site, std::vector<const Site*>& effects);
  void visit(const Site& site, bool in_mean, std::size_t depth);
  bool is_normal(const Site& site);
  std::optional<Rational> square(const Site& site, int depth = 8);
  void add_terms(const Site& site, const Rational& factor, Affine& form);
  void add_operands(const Site& site, const Rational& factor, Affine& form);
  bool has_law(const Site& site);

  Graph& graph_;
  std::unordered_map<const Site*, Facts> facts_;
  std::vector<const Site*> sites_;
  const Site* latest_ = nullptr;
};

/// Absorbs an effect into its prior, or drops it if its weight is the same in every run, or leaves it.
void absorb_count(Graph& graph, const Site& effect, Residual& residual);

/// Integrates out each beta whose one use is as the chance of a bernoulli.
void integrate_chances(Graph& graph, const Survey& survey, Residual& residual);

}  // namespace bayesat::reductions
