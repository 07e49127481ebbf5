// Learned clauses, for a certificate. Each cites the learned clauses that its derivation used. The checker
// then propagates only the formula's own clauses and those few, and needs to hear of no deletion. The
// citations also show which lemmas the search never needed, and those are left out.
#pragma once

#include <vector>

#include "bayesat/search/proof/script.hpp"

namespace bayesat::search {

using Lemma = std::uint32_t;

class LemmaLog {
 public:
  Lemma add(Clause clause, std::span<const Lemma> cited);
  /// A lemma that others use without citing it: a unit at level 0, or the empty clause.
  void add_fact(Clause clause, std::span<const Lemma> cited) { require(add(clause, cited)); }
  void require(Lemma lemma) { numbers_[lemma] = 1; }

  /// Writes the lemmas that are required, with all that they cite.
  void write(Script& script);
  /// After write(), the words that cite some of those.
  void cite(Script& script, std::span<const Lemma> lemmas) const;

  std::size_t bytes() const;

  /// What the latest refuted decision rests on.
  std::vector<Lemma> refutation;

 private:
  Lists<Literal> clauses_;
  Lists<Lemma> cited_;
  std::vector<std::uint32_t> numbers_;  ///< In the certificate, where they start at 1. Else 0.
};

}  // namespace bayesat::search
