#include "bayesat/search/proof/lemmas.hpp"

namespace bayesat::search {

Lemma LemmaLog::add(Clause clause, std::span<const Lemma> cited) {
  clauses_.add(clause);
  cited_.add(cited);
  numbers_.push_back(0);
  return static_cast<Lemma>(numbers_.size() - 1);
}

void LemmaLog::write(Script& script) {
  for (std::size_t lemma = numbers_.size(); lemma-- > 0;) {
    if (numbers_[lemma] == 0) continue;
    for (const Lemma earlier : cited_[lemma]) require(earlier);
  }
  std::uint32_t written = 0;
  for (std::size_t lemma = 0; lemma < numbers_.size(); ++lemma) {
    if (numbers_[lemma] == 0) continue;
    numbers_[lemma] = ++written;
    cite(script.step("lemma") << clauses_[lemma], cited_[lemma]);
  }
}

void LemmaLog::cite(Script& script, std::span<const Lemma> lemmas) const {
  if (lemmas.empty()) return;
  script << "by";
  for (const Lemma lemma : lemmas) script << std::int64_t{numbers_[lemma]};
  script << "0";
}

std::size_t LemmaLog::bytes() const {
  return 8 * (clauses_.items().size() + cited_.items().size()) + 32 * numbers_.size();
}

}  // namespace bayesat::search
