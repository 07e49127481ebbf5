#include "bayesat/sample/summary.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace bayesat::sample {
namespace {

constexpr double largest_r_hat = 1.05;

std::vector<std::string> component_names(std::span<const program::Value> shape) {
  std::vector<std::string> names;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> open;  // The position in each, and its size.
  for (const program::Value value : shape) {
    if (value.has_items() && value.size > 0) {
      open.emplace_back(0, value.size);
      continue;
    }
    if (!value.has_items()) {
      constexpr std::size_t most_levels = 20;
      std::string& name =
          names.emplace_back(open.size() > most_levels ? fmt::format("#{}", names.size()) : "");
      for (std::size_t i = 0; open.size() <= most_levels && i < open.size(); ++i)
        name += fmt::format("[{}]", open[i].first);
    }
    while (!open.empty() && ++open.back().first == open.back().second) open.pop_back();
  }
  return names;
}

void add_statistics(std::span<Tally* const> tallies, bool are_chains, Sampled& sampled) {
  const auto parts_of = [&](auto series_in) {
    std::vector<const Series*> parts;
    for (const Tally* tally : tallies) parts.push_back(series_in(*tally));
    return parts;
  };
  const auto statistics_of = [&](auto series_in) {
    const std::vector<const Series*> parts = parts_of(series_in);
    const Statistics statistics = are_chains ? Series::of_chains(parts) : Series::of_weighted_runs(parts);
    sampled.effective_samples = std::min(sampled.effective_samples, statistics.effective_samples);
    sampled.r_hat = std::max(sampled.r_hat, statistics.r_hat);
    return statistics;
  };
  const std::vector<program::Value>& shape = tallies[0]->shape;
  const bool has_one_shape = std::ranges::all_of(tallies, [&](const Tally* tally) {
    return tally->has_one_shape && Tally::same_shape(shape, tally->shape);
  });
  const auto digests = [](const Tally& tally) { return &tally.digests; };
  if (!are_chains || !has_one_shape) statistics_of(digests);
  if (const double r_hat = Series::strict_r_hat(parts_of(digests)); r_hat > largest_r_hat) {
    sampled.r_hat = std::max(sampled.r_hat.value_or(1), r_hat);
  }
  if (!has_one_shape) return;
  sampled.is_boolean = shape[0].kind == program::Value::Kind::boolean;
  for (std::string& name : component_names(shape)) {
    const std::size_t i = sampled.components.size();
    sampled.components.push_back(
        {std::move(name), statistics_of([&](const Tally& tally) { return &tally.components[i]; })});
  }
}

void add_doubts(bool are_chains, Sampled& sampled) {
  const auto overflows = [](const Component& part) { return !std::isfinite(part.statistics.variance); };
  if (std::ranges::any_of(sampled.components, overflows)) {
    sampled.doubts.emplace_back(
        "the results are too large to square, so the variance and the standard error are unknown");
  } else if (!are_chains) {
    if (sampled.effective_samples >= fewest_effective_samples) return;
    if (4 * sampled.effective_samples > static_cast<double>(sampled.samples)) {
      sampled.doubts.push_back(
          fmt::format("only {:.1f} effective samples, so the answer cannot be trusted. Use more samples",
                      sampled.effective_samples));
      return;
    }
    sampled.doubts.push_back(
        fmt::format("the weights have collapsed: {} runs are worth {:.1f} effective samples, so neither the "
                    "answer nor its "
                    "standard error can be trusted. Use gibbs, or more samples",
                    sampled.samples, sampled.effective_samples));
  } else if (sampled.r_hat > largest_r_hat) {
    sampled.doubts.push_back(fmt::format(
        "the chains disagree (split R-hat {:.2f}): they are stuck or have not mixed, so the answer cannot be "
        "trusted. Use more samples, or another method",
        *sampled.r_hat));
  } else if (sampled.effective_samples < fewest_effective_samples) {
    sampled.doubts.push_back(fmt::format(
        "only {:.1f} effective samples: the chains are too short or nearly stuck, so the answer cannot be "
        "trusted. Use more samples",
        sampled.effective_samples));
  }
}

}  // namespace

void summarise(std::span<Tally* const> tallies, bool are_chains, Sampled& sampled) {
  add_statistics(tallies, are_chains, sampled);
  if (sampled.is_boolean && sampled.is_scalar() && sampled.components[0].statistics.variance == 0) {
    // What never came up in n samples has a probability below about 3/n.
    sampled.components[0].statistics.standard_error = 1.5 / sampled.effective_samples;
  }
  add_doubts(are_chains, sampled);
  double total = 0;
  for (const Tally* tally : tallies) total += tally->total;
  const bool has_table = std::ranges::all_of(tallies, &Tally::has_table);
  for (Tally* tally : tallies) {
    if (has_table) {
      for (const auto& [outcome, weight] : tally->table()) sampled.table[outcome] += weight;
    }
    if (!are_chains) tally->rescale(1 / total);
    if (sampled.is_scalar()) sampled.points.push_back(std::move(tally->points));
    sampled.kept.push_back(std::move(tally->samples));
  }
  for (auto& row : sampled.table) row.second /= total;
}

}  // namespace bayesat::sample
