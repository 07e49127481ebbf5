#include "bayesat/sample/probe.hpp"

#include <algorithm>
#include <bit>

namespace bayesat::sample {
namespace {

/// Over all chains. More are made while they cost under a twentieth of the sampling.
constexpr std::uint64_t fewest_probes = 8;
/// Enough for a walk to shrink its stride a millionfold, and to arrive.
constexpr std::uint64_t rounds_held = 150;
/// A value that a move leaves with any fair chance is left within this many rounds.
constexpr std::uint64_t fewest_rounds_released = 50;

struct Untaken {
  Cell* draw;
  Value value;
  bool is_past_threshold = false;  ///< It stands for its whole interval.
};

/// The constants that a draw with ordered values is compared with. None if its intervals would not fit a
/// word.
std::vector<double> thresholds_of(const Cell& draw) {
  constexpr std::size_t most_thresholds = 15;
  std::vector<double> thresholds;
  if (draw.distribution.family() < Family::uniform_int) return {};
  // Of a count that is nearly always 0, only the first few values get a share of the runs.
  if (draw.distribution.rare_count() > 0)
    thresholds.push_back(static_cast<double>(draw.distribution.rare_count()));
  for (const Cell::Use* use = draw.users; use != nullptr; use = use->next) {
    const Cell& user = *use->user;
    const bool is_order = user.op >= program::Operator::less && user.op <= program::Operator::at_least;
    if (user.kind != Kind::equal && !(user.kind == Kind::operation && is_order)) continue;
    const Cell* other = user.inputs[user.inputs[0] == &draw ? 1 : 0];
    if (other == nullptr || !other->is_fixed || !other->now.value.is_number()) continue;
    const Value constant = other->now.value;
    const double threshold = constant.is_inexact() ? constant.real() : constant.exact().get_d();
    if (std::isfinite(threshold) && std::ranges::count(thresholds, threshold) == 0)
      thresholds.push_back(threshold);
    if (thresholds.size() > most_thresholds) return {};
  }
  return thresholds;
}

/// Each threshold, and each interval between two, has a bit of its own.
std::uint32_t interval_bit(const std::vector<double>& thresholds, Value value) {
  std::uint32_t bit = 1;
  for (const double threshold : thresholds)
    bit <<= value.real() > threshold ? 2 : value.real() == threshold ? 1 : 0;
  return bit;
}

/// A value next to a threshold, for each interval that the chain was never seen in.
std::vector<Untaken> untaken_intervals(Chain& chain) {
  std::vector<Untaken> values;
  for (Cell* draw : chain.draws()) {
    const std::vector<double> thresholds = thresholds_of(*draw);
    if (thresholds.empty()) continue;
    const program::Distribution& prior = chain.distribution(*draw);
    if (is_finite(prior.family()) && prior.value_count() <= few_values)
      continue;  // Each value has its probe.
    const bool is_real = is_continuous(prior.family());
    std::uint32_t taken = draw->intervals;
    for (const double threshold : thresholds) {
      if (!is_real && std::abs(threshold) > 0x1p53) continue;
      const double gap = !is_real ? 1 : 0x1p-40 * (threshold != 0 ? std::abs(threshold) : prior.spread());
      for (const double near : {threshold - gap, is_real ? threshold - gap : threshold, threshold + gap}) {
        const Value value = is_real ? Value::of_real(near) : Value::of_integer(std::llround(near));
        const std::uint32_t bit = interval_bit(thresholds, value);
        if ((taken & bit) != 0 || !std::isfinite(near) || !std::isfinite(prior.score(value))) continue;
        taken |= bit;
        values.push_back({draw, value, true});
      }
    }
  }
  return values;
}

/// Neighbouring whole numbers have different bits, and so do most other pairs of numbers.
std::uint32_t bit_of(Value value) {
  const auto word = static_cast<std::uint64_t>(value.word);
  return std::uint32_t{1} << (value.is_inexact() ? Random(word + value.size).next() : word) % 32;
}

/// A line's first value comes before any line's second, so that a loop's many do not crowd out the others.
std::vector<Untaken> untaken_values(Chain& chain) {
  std::map<const program::Term*, std::size_t> counts;
  std::multimap<std::size_t, Untaken> by_rank;
  for (Cell* draw : chain.draws()) {
    if (is_continuous(draw->distribution.family())) continue;
    const program::Distribution& prior = chain.distribution(*draw);
    const bool is_small = is_finite(prior.family()) && prior.value_count() <= few_values;
    for (std::size_t i = 0; i < (is_small ? prior.value_count() : prior.rare_count()); ++i) {
      const Value value = is_small ? prior.value_at(i) : prior.rare_value(i);
      const bool is_taken =
          (draw->taken & bit_of(value)) != 0 && (is_small || prior.family() != Family::categorical);
      if (is_taken || prior.score(value) == impossible) continue;
      by_rank.emplace(counts[draw->site->term]++, Untaken{draw, value});
    }
  }
  std::vector<Untaken> values;
  for (const auto& [rank, untaken] : by_rank) values.push_back(untaken);
  return values;
}

MissedRun current_run(Chain& chain, double log_weight) {
  std::vector<Value> flat;
  chain.flatten_result(flat);
  MissedRun run{log_weight};
  for (const Value value : flat) {
    if (!value.has_items()) run.result.push_back(as_number(value));
  }
  return run;
}

std::uint64_t round_length(Chain& chain) {
  return std::max(chain.trace().heap().size(), chain.draws().size()) + 1;
}

/// Whether the draw is still at the forced value, or at others that it had never come to, after these moves.
bool stays(Chain& chain, const Untaken& forced, std::uint64_t moves) {
  const std::vector<double> thresholds = thresholds_of(*forced.draw);
  const std::uint64_t renewals = chain.renewals();
  for (std::uint64_t made = 0; made < moves;) {
    made += chain.advance().moves;
    const std::optional<Value> value =
        chain.renewals() == renewals ? chain.value(*forced.draw) : std::nullopt;
    if (!value) return false;
    const std::uint32_t taken = forced.is_past_threshold
                                    ? forced.draw->intervals & interval_bit(thresholds, *value)
                                    : forced.draw->taken & bit_of(*value);
    if (*value != forced.value && taken != 0) return false;
  }
  return true;
}

/// A compiled chain makes the draws that only the result reads afresh, and would leave their rare values to
/// luck.
void probe_barren_draws(Chain& chain, ProbeFindings& findings) {
  constexpr int tries = 16;
  FreshRun& run = chain.compiled()->model.run;
  RareValueProposal proposal(0);
  run.proposal = &proposal;
  for (int i = 0; i < tries && (i == 0 || proposal.run.draws > 0); ++i) {
    proposal = RareValueProposal(proposal.run.draws);
    findings.missed.push_back(current_run(chain, 0));
    findings.missed.back().log_weight = proposal.log_ratio();
  }
  run.proposal = nullptr;
}

/// Calls `look` after forcing each of `count` values, from position `first` in steps of `stride`, and then as
/// many intervals. It is told the draw's former value, and the log odds of the new run against the old.
/// Returns whether it came to the end, with the chain fit to go on.
bool force_values(Chain& chain, std::size_t first, std::size_t stride, std::size_t count,
                  const std::function<bool(const Untaken&, Value former, double log_odds)>& look) {
  for (const auto untaken : {untaken_values, untaken_intervals}) {
    const std::vector<Untaken> values = untaken(chain);
    const std::uint64_t renewals = chain.renewals();
    for (std::size_t i = 0, left = count; i < values.size() && left > 0 && chain.renewals() == renewals;
         ++i) {
      const Untaken& next = values[(first + i * stride) % values.size()];
      const Value former = chain.value(*next.draw).value_or(next.value);
      if (former == next.value) continue;
      try {
        const double log_odds = chain.force(*next.draw, next.value);
        if (log_odds == impossible) continue;
        chain.forget_tuning();
        if (!look(next, former, log_odds)) return false;
      } catch (const TooLarge&) {  // That says nothing of likely runs, and it leaves the chain in mid-move.
        return false;
      } catch (const InputError&) {  // Nor does an error past a threshold, which may lie far out in a tail.
        if (!next.is_past_threshold) throw;
        return false;
      }
      --left;
    }
    if (chain.renewals() != renewals) break;
  }
  return true;
}

/// A draw with few values, as it stands in the current run.
struct Choice {
  Cell* draw;
  std::uint64_t values;
  double log_mass;
};

std::vector<Choice> choices_in(Chain& chain) {
  std::vector<Choice> choices;
  for (Cell* draw : chain.draws()) {
    if (!is_finite(draw->distribution.family())) continue;
    const program::Distribution& prior = chain.distribution(*draw);
    if (prior.value_count() <= few_values)
      choices.push_back({draw, prior.value_count(), prior.score(*chain.value(*draw))});
  }
  return choices;
}

double log_mass_outside(const std::vector<Choice>& these, const std::vector<Choice>& those) {
  double log_mass = 0;
  for (const Choice& choice : these) {
    if (std::ranges::count(those, choice.draw, &Choice::draw) == 0) log_mass += choice.log_mass;
  }
  return log_mass;
}

/// Walks at random among the combinations of the small draws' values, whatever their odds. If there are M of
/// them, a settled chain stands at one that another outweighs M * T times with a probability below 1/T.
bool finds_likelier_combination(Chain& chain, std::uint64_t steps, Random random) {
  constexpr std::size_t most_choices = 32;
  constexpr double false_alarm = 1e-5;
  std::vector<Choice> choices = choices_in(chain);
  double log_odds = 0;
  for (; steps > 0 && !choices.empty() && choices.size() <= most_choices; --steps) {
    const Choice& choice = choices[random.below(choices.size())];
    const program::Distribution& prior = chain.distribution(*choice.draw);
    const Value value = prior.value_at(random.below(choice.values));
    if (value == *chain.value(*choice.draw) || prior.score(value) == impossible) continue;
    const double change = chain.force(*choice.draw, value);
    if (change == impossible) continue;
    // The odds of a move leave out the draws that join or leave the run.
    const std::vector<Choice> before = std::exchange(choices, choices_in(chain));
    log_odds += change + log_mass_outside(choices, before) - log_mass_outside(before, choices);
    double odds_allowed = 1 / false_alarm;
    for (const Choice& each : choices) odds_allowed *= static_cast<double>(each.values);
    if (log_odds > std::log(odds_allowed)) return true;
  }
  return false;
}

}  // namespace

bool note_values(Chain& chain) {
  bool has_tiny = false;
  for (Cell* draw : chain.draws()) {
    const Value value = *chain.value(*draw);
    draw->taken |= bit_of(value);
    draw->intervals |= interval_bit(thresholds_of(*draw), value);
    has_tiny = has_tiny || (value.is_inexact() && std::abs(value.real()) < 1e-100);
  }
  return has_tiny;
}

ProbeFindings probe_chain(Chain& chain, std::uint64_t moves, std::size_t position, std::size_t chains) {
  ProbeFindings findings;
  const std::uint64_t round = round_length(chain);
  const std::uint64_t rounds = moves / round;
  if (rounds >= fewest_rounds_released && chain.renewals() == 0) {
    const std::vector<Cell*> draws = chain.draws();
    for (const Cell* draw :
         chain.compiled() != nullptr ? std::span<Cell* const>(draws) : chain.trace().permanent()) {
      if (is_continuous(draw->distribution.family()) && std::has_single_bit(draw->taken)) {
        findings.unmoved = draw->site->term;
      }
    }
  }
  if (chain.compiled() != nullptr) probe_barren_draws(chain, findings);
  const std::size_t count = std::max((fewest_probes + chains - 1) / chains, rounds / 20 / rounds_held);
  const bool can_go_on =
      force_values(chain, position, chains, count, [&](const Untaken& forced, Value former, double log_odds) {
        const std::uint64_t renewals = chain.renewals();
        if (!forced.is_past_threshold) findings.missed.push_back(current_run(chain, log_odds));
        chain.hold(*forced.draw, rounds_held * round);
        const std::uint64_t released = std::max(fewest_rounds_released, rounds / 100) * round;
        if (chain.renewals() != renewals || !stays(chain, forced, released)) return true;
        // The way back into a narrow interval is slow to find, however much better its runs are.
        if (forced.is_past_threshold && chain.force(*forced.draw, former) >= 0) return true;
        findings.unreached = forced.draw->site->term;
        return false;
      });
  if (!can_go_on || rounds < fewest_rounds_released || choices_in(chain).empty()) return findings;
  constexpr std::uint64_t most_steps = 1024;
  try {
    chain.warm_up(std::min(fewest_rounds_released, rounds / 20) *
                  round);  // It settles again after the last probe.
    findings.has_likelier_combination =
        finds_likelier_combination(chain, std::min(rounds / 4, most_steps), Random(position));
  } catch (const InputError&) {  // An error in so unlikely a run says nothing of the likely ones.
    return findings;
  }
  return findings;
}

std::vector<MissedRun> probe_runs(Chain& chain, RareValueProposal proposal, std::uint64_t made) {
  const auto is_reading = [](const Cell* cell) { return cell != nullptr && cell->kind == Kind::score; };
  std::vector<MissedRun> missed;
  note_values(chain);
  force_values(chain, 0, 1, fewest_probes, [&](const Untaken& forced, Value, double) {
    // Without a reading, no run is much heavier than another.
    if (std::ranges::none_of(chain.trace().cells().all(), is_reading)) return true;
    // Far out in a tail, an interval holds much less than one run's share of the prior.
    const program::Distribution& prior = chain.distribution(*forced.draw);
    const double log_runs = forced.is_past_threshold
                                ? prior.score(forced.value) +
                                      std::log((prior.spread() + (is_continuous(prior.family()) ? 0 : 1)) *
                                               static_cast<double>(made))
                                : 0;
    // The median of a few, since one alone may be a fluke.
    constexpr std::size_t looks = 5;
    const std::uint64_t renewals = chain.renewals();
    std::vector<MissedRun> runs;
    while (runs.size() < looks && chain.renewals() == renewals) {
      chain.hold(*forced.draw, (runs.empty() ? rounds_held : rounds_held / 10) * round_length(chain));
      proposal.run = {};
      for (Cell* draw : chain.draws()) proposal.weigh(chain.distribution(*draw), draw->now.value);
      runs.push_back(
          current_run(chain, chain.trace().log_weight() + proposal.log_ratio() + std::min(log_runs, 0.0)));
    }
    std::ranges::sort(runs, {}, &MissedRun::log_weight);
    missed.push_back(runs[runs.size() / 2]);
    return true;
  });
  return missed;
}

}  // namespace bayesat::sample
