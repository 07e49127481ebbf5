#include "bayesat/questions/simulate.hpp"

#include "bayesat/generate/draw.hpp"
#include "bayesat/network/validate.hpp"
#include "bayesat/reductions/noisy_max.hpp"

namespace bayesat::questions {
namespace {

State draw_from_row(const Table& table, std::size_t row, Random& random) {
  const Integer sum = table.row_sum(row);
  Integer rest =
      sum.fits_ulong_p() ? Integer(random.below(sum.get_ui())) : generate::random_below(random, sum);
  std::uint32_t state = 0;
  while ((rest -= table.weights[row * table.states + state]) >= 0) ++state;
  return State{state};
}

class Simulation {
 public:
  Simulation(const Network& network, Random& random, const Budget& budget)
      : network_(network), random_(random), pacer_(budget), drawn_(network.size()) {}

  /// The vertex's state in a fresh outcome.
  State run(Vertex wanted) {
    ++run_;
    waiting_.push_back({wanted});
    while (!waiting_.empty()) {
      pacer_.spend(30);
      Waiting& top = waiting_.back();
      if (const std::optional<State> state = advance(top)) {
        drawn_[index(top.vertex)] = {run_, *state};
        waiting_.pop_back();
      } else {
        waiting_.push_back({network_[top.vertex].parents[top.parents_read]});
      }
    }
    return drawn_[index(wanted)].state;
  }

 private:
  struct Drawn {
    std::uint64_t run = 0;
    State state{};
  };
  struct Waiting {
    Vertex vertex;
    std::size_t parents_read = 0;
    std::size_t row = 0;
  };

  /// The vertex's state; or nothing, if its next parent must be drawn first.
  std::optional<State> advance(Waiting& waiting) {
    const Node& node = network_[waiting.vertex];
    const auto* gate = std::get_if<Gate>(node.rule.get());
    const bool decisive = gate != nullptr && gate->kind == Gate::Kind::any;
    for (std::size_t& i = waiting.parents_read; i < node.parents.size(); ++i) {
      const Drawn parent = drawn_[index(node.parents[i])];
      if (parent.run != run_) return std::nullopt;
      if (gate == nullptr) {
        waiting.row = waiting.row * network_[node.parents[i]].state_count() + index(parent.state);
      } else if ((parent.state == gate->inputs[i]) == decisive) {
        return State{decisive};
      }
    }
    if (gate != nullptr) return State{!decisive};
    if (const auto* function = std::get_if<Function>(node.rule.get())) return function->results[waiting.row];
    return draw_from_row(std::get<Table>(*node.rule), waiting.row, random_);
  }

  const Network& network_;
  Random& random_;
  Pacer pacer_;
  std::uint64_t run_ = 0;
  std::vector<Drawn> drawn_;
  std::vector<Waiting> waiting_;
};

}  // namespace

std::uint64_t simulate(const Network& network, Finding finding, std::uint64_t runs, Random& random,
                       const Budget& budget) {
  validate(network);
  validate(network, {{finding}});
  const auto expanded = reductions::expand_noisy_max(network);
  Simulation simulation(expanded ? *expanded : network, random, budget);
  std::uint64_t hits = 0;
  for (std::uint64_t run = 0; run < runs; ++run)
    hits += simulation.run(finding.vertex) == finding.state ? 1 : 0;
  return hits;
}

}  // namespace bayesat::questions
