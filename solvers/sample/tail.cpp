#include "bayesat/sample/tail.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace bayesat::sample {
namespace {

/// A little above 1/2: a lognormal with an sd of 2 fits about that, and its mean is still estimated well.
constexpr double heaviest_shape = 0.62;
constexpr std::size_t fewest_terms = 20;
/// A far cluster also fits a heavy shape, but many terms share its sum of squares.
constexpr double least_share_of_largest = 0.02;

/// For excesses in falling order. It averages a grid of shape-to-scale ratios by their likelihoods.
double pareto_shape(std::span<const double> excesses) {
  const auto count = static_cast<double>(excesses.size());
  const auto shape_for = [&](double ratio) {
    double sum = 0;
    for (const double excess : excesses) sum += std::log1p(ratio * excess);
    return sum / count;
  };
  const int points = 20 + static_cast<int>(std::sqrt(count));
  const double quartile = excesses[3 * excesses.size() / 4];
  std::vector<double> ratios;
  std::vector<double> log_likelihoods;
  for (int i = 0; i < points; ++i) {
    const double ratio = (std::sqrt(points / (i + 0.5)) - 1) / (3 * quartile) - 1 / excesses[0];
    const double shape = shape_for(ratio);
    if (shape == 0) continue;
    ratios.push_back(ratio);
    log_likelihoods.push_back(count * (std::log(ratio / shape) - shape));
  }
  const double best = std::ranges::max(log_likelihoods);
  double sum = 0;
  double total = 0;
  for (std::size_t i = 0; i < ratios.size(); ++i) {
    const double weight = std::exp(log_likelihoods[i] - best);
    sum += weight * ratios[i];
    total += weight;
  }
  return shape_for(sum / total);
}

}  // namespace

void Tail::keep(Term term) {
  if (!terms_.empty() && terms_.back().size == term.size) return;  // A chain that stood still.
  terms_.push_back(term);
  if (terms_.size() < 2 * size_) return;
  const auto last = terms_.begin() + static_cast<std::ptrdiff_t>(size_);
  std::ranges::nth_element(terms_, last, std::greater(), &Term::size);
  least_ = last->size;
  terms_.resize(size_);
}

void Tail::rescale(double factor) {
  if (size_ > 0) least_ *= factor;
  for (Term& term : terms_) term.size *= factor;
}

std::optional<double> Tail::heavy_shape(std::span<const Tail* const> parts, double effective_samples) {
  std::vector<Term> terms;
  double least = 0;
  for (const Tail* part : parts) {
    terms.insert(terms.end(), part->terms_.begin(), part->terms_.end());
    least = std::max(least, part->least_);
  }
  std::ranges::sort(terms, std::greater(), &Term::size);
  const auto wanted =
      static_cast<std::size_t>(std::min(effective_samples / 5, 3 * std::sqrt(effective_samples)));
  if (wanted < terms.size()) least = std::max(least, terms[wanted].size);
  std::erase_if(terms, [&](const Term& term) { return term.size <= least; });
  if (terms.size() < fewest_terms) return std::nullopt;
  least = (least + terms.back().size) / 2;  // Or the gaps between discrete results would hide their tail.
  const double largest = terms[0].size;
  std::vector<double> excesses;
  double squares = 0;
  for (const Term& term : terms) {
    excesses.push_back((term.size - least) / largest);
    squares += (term.size / largest) * (term.size / largest);
  }
  if (squares * least_share_of_largest > 1) return std::nullopt;
  // Terms that are large only by their weights are the business of the effective sample size.
  const double farthest = std::ranges::max(std::span(terms).first(5), {}, &Term::distance).distance;
  std::ranges::sort(terms, {}, &Term::distance);
  if (farthest < 2 * terms[terms.size() / 2].distance) return std::nullopt;
  const double shape = pareto_shape(excesses);
  return shape > heaviest_shape ? std::optional(shape) : std::nullopt;
}

}  // namespace bayesat::sample
