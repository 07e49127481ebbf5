#include "bayesat/questions/tiny_networks.hpp"

#include <algorithm>

#include "bayesat/questions/tiny_sweep.hpp"

namespace bayesat::questions {
namespace {

/// A vertex's rule as weights over one denominator: each row's weights, times that row's factor.
class WordRule {
 public:
  /// False if a row's sum is no word, or the rows have too many different sums.
  bool load(const Network& network, const Node& node) {
    weights_.clear();
    kinds_.clear();
    sums_.clear();
    if (const auto* function = std::get_if<Function>(node.rule.get())) {
      for (const State result : function->results) add_certain_row(node, result);
    } else if (const auto* gate = std::get_if<Gate>(node.rule.get())) {
      load_gate(network, node, *gate);
    } else if (!load_table(std::get<Table>(*node.rule))) {
      return false;
    }
    denominator_ = sums_[0];
    for (const mp_limb_t sum : std::span(sums_).subspan(1))
      mpz_lcm_ui(denominator_.get_mpz_t(), denominator_.get_mpz_t(), sum);
    whole_kind_ = most_sums;
    for (std::size_t i = 0; i < sums_.size(); ++i) {
      if (denominator_ == sums_[i]) {
        whole_kind_ = i;
      } else {
        mpz_divexact_ui(factors_[i].get_mpz_t(), denominator_.get_mpz_t(), sums_[i]);
      }
    }
    return true;
  }

  mp_limb_t weight(std::size_t cell) const { return weights_[cell]; }
  /// Null for 1.
  const Integer* factor(std::size_t row) const {
    return kinds_[row] == whole_kind_ ? nullptr : &factors_[kinds_[row]];
  }
  const Integer& denominator() const { return denominator_; }

  void reserve(std::size_t cells) {
    weights_.reserve(cells);
    kinds_.reserve(cells);
    sums_.reserve(most_sums + 1);
  }

 private:
  /// Tables of decimals have few: powers of ten, and their neighbours where rounding has left one.
  static constexpr std::size_t most_sums = 12;

  void add_certain_row(const Node& node, State result) {
    for (std::uint32_t state = 0; state < node.state_count(); ++state)
      weights_.push_back(state == index(result) ? 1 : 0);
    note_sum(1);
  }

  void load_gate(const Network& network, const Node& node, const Gate& gate) {
    const bool decisive = gate.kind == Gate::Kind::any;
    for (std::size_t row = 0;; ++row) {
      bool is_decided = false;
      std::size_t rest = row;
      for (std::size_t i = node.parents.size(); i-- > 0;) {
        const std::uint32_t states = network[node.parents[i]].state_count();
        is_decided = is_decided || (rest % states == index(gate.inputs[i])) == decisive;
        rest /= states;
      }
      if (rest != 0) return;
      add_certain_row(node, State{is_decided == decisive});
    }
  }

  bool load_table(const Table& table) {
    for (std::size_t cell = 0; cell < table.weights.size();) {
      mp_limb_t sum = 0;
      for (std::uint32_t state = 0; state < table.states; ++state) {
        const auto weight = table.weights.word(cell++);
        if (!weight || __builtin_add_overflow(sum, *weight, &sum)) return false;
        weights_.push_back(*weight);
      }
      note_sum(sum);
      if (sums_.size() > most_sums) return false;
    }
    return true;
  }

  void note_sum(mp_limb_t sum) {
    kinds_.push_back(static_cast<std::uint8_t>(std::ranges::find(sums_, sum) - sums_.begin()));
    if (kinds_.back() == sums_.size()) sums_.push_back(sum);
  }

  std::vector<mp_limb_t> weights_, sums_;
  std::vector<std::uint8_t> kinds_;  ///< By row: the position of its sum.
  std::array<Integer, most_sums> factors_;
  Integer denominator_;
  std::size_t whole_kind_ = 0;  ///< The sum that is the denominator, if one is.
};

/// Adds to the limbs at `sum`, and carries into the next. On a few limbs, a call to GMP costs more than this.
void add_product(mp_limb_t* sum, std::span<const mp_limb_t> limbs, mp_limb_t weight) {
  static_assert(GMP_NUMB_BITS == 64);
  mp_limb_t carry = 0;
  for (const mp_limb_t limb : limbs) {
    const __uint128_t wide = __uint128_t{limb} * weight + *sum + carry;
    *sum++ = static_cast<mp_limb_t>(wide);
    carry = static_cast<mp_limb_t>(wide >> 64);
  }
  *sum += carry;
}

/// A cell is a probability times the denominator, so it has room in as many limbs as that has. From the first
/// vertex of the query on, each has a twin that counts only the asked states.
class TinyElimination {
 public:
  explicit TinyElimination(const TinySweep& sweep) : sweep_(sweep) {
    constexpr std::size_t usual = 120;
    rule_.reserve(usual);
    for (auto* limbs : {&cells_, &next_, &scratch_}) limbs->reserve(usual);
    cells_.push_back(1);
  }

  std::optional<TinySums> run(const Findings& query, const Findings& evidence) {
    if (!note(evidence, state_)) return TinySums{0, 0, 1};
    const bool is_consistent = note(query, asked_state_);
    for (const Finding finding : query) asked_ |= TinySweep::bit(sweep_.member_for(finding.vertex));
    for (const TinySweep::Step step : sweep_.steps()) {
      if (!rule_.load(sweep_.network(), sweep_.node(step.member))) return std::nullopt;
      sum_out(step);
    }
    return TinySums{is_consistent ? integer_at(twins_ - 1) : 0, integer_at(0), std::move(denominator_)};
  }

 private:
  using Set = TinySweep::Set;
  using ByMember = std::array<std::uint32_t, TinySweep::most_vertices>;

  /// False if two findings contradict each other.
  bool note(const Findings& findings, ByMember& states) const {
    for (const auto [vertex, state] : findings) states[sweep_.member_for(vertex)] = index(state);
    return std::ranges::all_of(
        findings, [&](Finding each) { return states[sweep_.member_for(each.vertex)] == index(each.state); });
  }

  Integer integer_at(std::size_t cell) const {
    Integer value;
    mpz_import(value.get_mpz_t(), limbs_, -1, sizeof(mp_limb_t), 0, 0, &cells_[cell * limbs_]);
    return value;
  }

  void sum_out(TinySweep::Step step) {
    ByMember row_strides{};
    std::size_t row = 0;
    std::uint32_t rows = 1;
    const std::vector<Vertex>& parents = sweep_.node(step.member).parents;
    for (auto parent = parents.rbegin(); parent != parents.rend(); ++parent) {
      const std::uint32_t member = sweep_.member_for(*parent);
      row_strides[member] = rows;
      row += std::size_t{rows} * state_[member];
      rows *= sweep_.states(member);
    }
    ByMember strides{};
    std::uint32_t size = 1;
    for (Set rest = step.scope; rest != 0; rest &= rest - 1) {
      strides[TinySweep::first(rest)] = size;
      size *= sweep_.states(TinySweep::first(rest));
    }

    denominator_ *= rule_.denominator();
    const std::size_t limbs = mpz_size(denominator_.get_mpz_t());
    const bool is_asked = (asked_ & TinySweep::bit(step.member)) != 0;
    const std::size_t twins = is_asked ? 2 : twins_;
    next_.assign(size * twins * limbs + 1, 0);
    scratch_.resize(limbs_ + 1);
    mp_limb_t* out = next_.data();
    for (std::size_t done = 0, start = 0; done < size; ++done) {
      for (std::size_t twin = 0; twin < twins; ++twin, out += limbs)
        write_cell(step.member, row, start * twins_ + std::min(twin, twins_ - 1), is_asked && twin == 1,
                   {out, limbs});
      // On to the next combination of states, and from the last back to the first.
      for (Set rest = step.scope; rest != 0; rest &= rest - 1) {
        const std::uint32_t member = TinySweep::first(rest);
        row += row_strides[member];
        start += strides_[member];
        if (++state_[member] < sweep_.states(member)) break;
        row -= std::size_t{row_strides[member]} * state_[member];
        start -= std::size_t{strides_[member]} * state_[member];
        state_[member] = 0;
      }
    }
    cells_.swap(next_);
    strides_ = strides;
    limbs_ = limbs;
    twins_ = twins;
  }

  /// Sums over the member's states. `start` is the old cell for the first of them.
  void write_cell(std::uint32_t member, std::size_t row, std::size_t start, bool only_asked,
                  std::span<mp_limb_t> out) {
    const std::uint32_t states = sweep_.states(member);
    const bool is_observed = (sweep_.observed() & TinySweep::bit(member)) != 0;
    const Integer* factor = rule_.factor(row);
    const std::size_t old_limbs = limbs_, stride = twins_ * strides_[member] * old_limbs;
    // With no factor to follow, the sum is made in place. Its last limb may be the next cell's, and is then
    // 0.
    mp_limb_t* sum = factor == nullptr ? out.data() : scratch_.data();
    const mp_limb_t* cell = &cells_[start * old_limbs];
    if (factor != nullptr) std::fill_n(sum, old_limbs + 1, 0);
    for (std::uint32_t state = 0; state < states; ++state, cell += stride) {
      if ((is_observed && state != state_[member]) || (only_asked && state != asked_state_[member])) continue;
      add_product(sum, {cell, old_limbs}, rule_.weight(row * states + state));
    }
    if (factor == nullptr) return;
    // The product is no longer than `out`, so whatever its terms reach beyond that is 0.
    for (std::size_t i = 0; i < mpz_size(factor->get_mpz_t()); ++i)
      add_product(&out[i], {sum, std::min(old_limbs + 1, out.size() - i)},
                  mpz_getlimbn(factor->get_mpz_t(), static_cast<mp_size_t>(i)));
  }

  const TinySweep& sweep_;
  WordRule rule_;
  ByMember state_{};  ///< Observed, or else in the cell at hand.
  ByMember asked_state_{};
  Set asked_ = 0;

  std::vector<mp_limb_t> cells_, next_, scratch_;
  ByMember strides_{};
  std::size_t limbs_ = 1;
  std::size_t twins_ = 1;
  Integer denominator_ = 1;
};

}  // namespace

std::optional<TinySums> tiny_sums(const Network& network, const Findings& query, const Findings& evidence) {
  const TinySweep sweep(network, query, evidence);
  if (!sweep.is_feasible()) return std::nullopt;
  return TinyElimination(sweep).run(query, evidence);
}

}  // namespace bayesat::questions
