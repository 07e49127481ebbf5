// What the propagator tells a lemma log. None of this runs without one.
#include <algorithm>

#include "bayesat/search/sat/propagator.hpp"

namespace bayesat::search {

void Propagator::cite(Reason reason, std::vector<Lemma>& cited) const {
  if (reason % 2 == 1 || reason / 2 < first_learned_) return;
  cited.push_back(std::ranges::lower_bound(lemmas_, reason / 2, {}, &LearnedLemma::clause)->lemma);
}

void Propagator::cite_reasons(std::span<const Literal> literals, std::vector<Lemma>& cited) const {
  if (lemmas_.empty()) return;
  for (const Literal literal : literals) cite(origin(literal).reason, cited);
}

/// Analysis leaves out the literals of level 0, so the checker must know them for good.
void Propagator::log_facts() {
  for (const std::size_t end = level() == 0 ? assigned_ : level_end(0); logged_facts_ < end;
       ++logged_facts_) {
    std::vector<Lemma> cited;
    cite(origin(trail_[logged_facts_]).reason, cited);
    if (!cited.empty()) log_->add_fact({&trail_[logged_facts_], 1}, cited);
  }
}

void Propagator::log_refutation() {
  if (log_ == nullptr) return;
  log_facts();
  log_->refutation.clear();
  cite_reasons(trail().subspan(level() == 0 ? 0 : level_end(level() - 1)), log_->refutation);
  cite(conflict_, log_->refutation);
}

void Propagator::log_derived(Reference clause) {
  // Analysis meets the reasons from the last to the first, and the checker applies them from the first.
  std::ranges::reverse(derived_from_);
  const Clause derived = Clause(derived_).first(derived_[1] == never_ ? 1 : derived_.size());
  lemmas_.push_back({clause, log_->add(derived, derived_from_)});
}

}  // namespace bayesat::search
