// Unfolds all that a run might demand, counts each site's uses, and finds the normals among them.
#pragma once

#include "bayesat/reductions/rewrite/normals.hpp"

namespace bayesat::reductions {

class Survey {
 public:
  /// Thrown at a recursion on draws, a loop of drawn length or an endless array, which have no flat form.
  struct Unbounded {};

  explicit Survey(program::Graph& graph) : graph_(graph) {}

  /// The effects that every run reaches, in order.
  std::vector<const program::Site*> list_effects();
  /// Of the result, and of the effects that are not dropped.
  void visit_all(const Residual& residual);
  void add_normals(const Residual& residual, Normals& normals);

  /// In the order of their first use.
  const std::vector<const program::Site*>& sites() const { return sites_; }
  std::size_t uses(const program::Site& site) const { return facts_.at(&site).uses; }
  /// To blame for whatever was thrown.
  const program::Site* latest() const { return latest_; }

 private:
  struct Facts {
    std::size_t uses = 0;
    bool is_pinned = false;
    std::optional<bool> is_normal;
  };

  void list_effects(const program::Site& site, std::vector<const program::Site*>& effects);
  void visit(const program::Site& site, bool in_mean, std::size_t depth);
  bool is_normal(const program::Site& site);
  std::optional<Rational> square(const program::Site& site, int depth = 8);
  void add_terms(const program::Site& site, const Rational& factor, Affine& form);
  void add_operands(const program::Site& site, const Rational& factor, Affine& form);
  bool has_law(const program::Site& site);

  program::Graph& graph_;
  std::unordered_map<const program::Site*, Facts> facts_;
  std::vector<const program::Site*> sites_;
  const program::Site* latest_ = nullptr;
};

}  // namespace bayesat::reductions
