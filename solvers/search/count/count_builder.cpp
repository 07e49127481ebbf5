#include "bayesat/search/count/count_builder.hpp"

#include "bayesat/search/tree/team_impl.hpp"

namespace bayesat::search {

CountBuilder::CountBuilder(const Instance& instance)
    : instance_(instance), weights_(instance.problem.weights.begin(), instance.problem.weights.end()) {
  const std::vector<Integer>& weights = instance.problem.weights;
  for (std::size_t code = 0; code < weights.size(); code += 2) {
    weight_sums_.emplace_back(weights[code] + weights[code + 1]);
  }
}

void CountBuilder::start(Product& product, const Branch& branch) const {
  product.reset(instance_.options.uses(Technique::machine_words));
  if (!weights_.empty()) {
    for (const Literal literal : branch.literals) {
      if (instance_.is_weighted(literal.variable())) product *= weights_[literal.code()];
    }
  }
  std::size_t doublings = 0;
  for (const Variable variable : branch.free) {
    if (instance_.is_weighted(variable)) {
      product *= weight_sums_[index(variable)];
    } else if (!instance_.problem.is_hidden(variable)) {
      ++doublings;
    }
  }
  product <<= doublings;
}

template class Searcher<CountBuilder>;
template class Team<CountBuilder>;

}  // namespace bayesat::search
