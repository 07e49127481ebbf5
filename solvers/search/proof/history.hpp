// The steps that rewrote the input into a problem, for its certificate. The counter keeps several problems
// alive at once, so each has its own history, and they share the steps that they have in common.
#pragma once

#include <memory>
#include <vector>

#include "bayesat/search/proof/script.hpp"

namespace bayesat::search {

class History {
 public:
  void record(Script steps) { steps_.push_back(std::make_shared<const Script>(std::move(steps))); }

  /// For a pass that exchanges clauses for equivalent ones. Each new clause must follow, by propagation, from
  /// the old ones and the new ones before it. An old binary clause must follow from the new ones, and a
  /// longer one from those and the long old ones after it.
  void record_exchange(const Lists<Literal>& old_clauses, const Lists<Literal>& new_clauses);

  /// Variable i is now the old `order[i]`.
  void record_order(std::span<const Variable> order);

  void write(Script& script) const;

 private:
  std::vector<std::shared_ptr<const Script>> steps_;
};

}  // namespace bayesat::search
