#include "bayesat/reductions/network_program.hpp"

#include <algorithm>
#include <cctype>
#include <set>

namespace bayesat::reductions {
namespace {

using program::Family;
using program::Operator;
using program::Program;
using program::Term;

class NetworkTeller {
  using Kind = Term::Kind;

 public:
  explicit NetworkTeller(const Network& network) : network_(network) {
    for (const Node& node : network.nodes) names_.push_back(fresh(node.name));
    program_.body = program_.add(Kind::block);
  }

  Program run(const Evidence& given, const Findings& asked, std::span<const Vertex> shown) {
    for (const Vertex vertex : parents_first(network_)) define(vertex);
    for (const Finding& finding : given.findings) line(Kind::condition, {holds(finding)});
    for (const Likelihood& likelihood : given.likelihoods) weigh(likelihood);
    std::vector<Term*> parts;
    for (const Vertex vertex : shown) parts.push_back(variable(vertex));
    line(Kind::give, {!asked.empty()      ? join(Kind::both, asked)
                      : parts.size() == 1 ? parts[0]
                                          : program_.add(Kind::tuple, parts)});
    check(program_);
    return std::move(program_);
  }

 private:
  std::string fresh(std::string name) {
    std::ranges::replace_if(name, [](unsigned char c) { return c > 127 || std::isalnum(c) == 0; }, '_');
    if (name.empty() || name[0] <= '9' || program::is_reserved(name) || program::family_named(name))
      name.insert(0, "_");
    while (!taken_.insert(name).second) name += "_" + std::to_string(taken_.size());
    return name;
  }
  Term* line(Kind kind, std::vector<Term*> parts) {
    return program_.body->parts.emplace_back(program_.add(kind, std::move(parts)));
  }
  Term* variable(Vertex vertex) { return program_.variable(names_[index(vertex)]); }
  Term* holds(Finding finding) {
    return program_.operation(Operator::equal,
                              {variable(finding.vertex), program_.number(index(finding.state))});
  }
  Term* join(Kind kind, const Findings& findings) {
    Term* all = nullptr;
    for (const Finding& one : findings)
      all = all == nullptr ? holds(one) : program_.add(kind, {all, holds(one)});
    return all != nullptr ? all : program_.boolean(kind == Kind::both);
  }

  /// Nested arrays of `cell(row)`, indexed by the parents.
  template <class Cell>
  Term* look_up(std::span<const Vertex> parents, std::size_t rows, Cell cell) {
    std::vector<Term*> level;
    level.reserve(rows);
    for (std::size_t row = 0; row < rows; ++row) level.push_back(cell(row));
    for (std::size_t i = parents.size(); i-- > 0;) {
      const std::ptrdiff_t width = network_[parents[i]].state_count();
      std::vector<Term*> groups;
      for (auto at = level.begin(); at != level.end(); at += width)
        groups.push_back(program_.add(Kind::array, {at, at + width}));
      level = std::move(groups);
    }
    for (const Vertex parent : parents) level[0] = program_.add(Kind::index, {level[0], variable(parent)});
    return level[0];
  }

  Term* weights_of(const Table& table, std::size_t row) {
    Integer sum = table.row_sum(row);
    if (bit_length(sum) < 1000)
      sum = 1;  // Whole numbers read better, as long as a sampler's doubles hold them.
    Term* weights = program_.add(Kind::array);
    for (std::size_t i = 0; i < table.states; ++i) {
      weights->parts.push_back(program_.number(ratio(table.weights[row * table.states + i], sum)));
    }
    return weights;
  }

  Term* draw(const Table& table, std::span<const Vertex> parents) {
    const auto cell = [&](std::size_t row) { return weights_of(table, row); };
    return program_.draw(Family::categorical, {look_up(parents, table.rows(), cell)});
  }

  Term* strongest(const Node& node, const NoisyMax& rule) {
    const auto name = [&](Kind kind, Term* value) {
      return line(kind, {program_.variable(fresh(node.name + "_cause")), value})->parts[0];
    };
    const Term* best = name(Kind::bind, draw(rule.leak, {}));
    for (std::size_t i = 0; i < node.parents.size(); ++i) {
      const Term* cause = name(Kind::bind, draw(rule.causes[i], {&node.parents[i], 1}));
      Term* test = program_.operation(Operator::less, {program_.copy(*cause), program_.copy(*best)});
      best = name(Kind::let, program_.add(Kind::branch, {test, program_.copy(*cause), program_.copy(*best)}));
    }
    return program_.copy(*best);
  }

  void define(Vertex vertex) {
    const Node& node = network_[vertex];
    Term* value = nullptr;
    if (const auto* table = std::get_if<Table>(node.rule.get())) {
      value = draw(*table, node.parents);
    } else if (const auto* function = std::get_if<Function>(node.rule.get())) {
      value = look_up(node.parents, function->results.size(),
                      [&](std::size_t row) { return program_.number(index(function->results[row])); });
    } else if (const auto* gate = std::get_if<Gate>(node.rule.get())) {
      Findings inputs;
      for (std::size_t i = 0; i < node.parents.size(); ++i)
        inputs.push_back({node.parents[i], gate->inputs[i]});
      value =
          program_.add(Kind::branch, {join(gate->kind == Gate::Kind::any ? Kind::either : Kind::both, inputs),
                                      program_.number(1), program_.number(0)});
    } else {
      value = strongest(node, std::get<NoisyMax>(*node.rule));
    }
    std::string& remark =
        line(value->kind == Kind::draw ? Kind::bind : Kind::let, {variable(vertex), value})->remark;
    for (std::size_t i = 0; i < node.states->size(); ++i)
      remark += (i > 0 ? ", " : "") + std::to_string(i) + ": " + (*node.states)[i];
    std::ranges::replace_if(remark, [](unsigned char c) { return c < ' '; }, ' ');
  }

  void weigh(const Likelihood& likelihood) {
    const Rational scale = std::max(Rational(1), std::ranges::max(likelihood.weights));
    const std::string seen = fresh("seen");
    Term* chance = look_up({&likelihood.vertex, 1}, likelihood.weights.size(), [&](std::size_t state) {
      return program_.number(likelihood.weights[state] / scale);
    });
    line(Kind::bind, {program_.variable(seen), program_.draw(Family::bernoulli, {chance})});
    line(Kind::condition, {program_.variable(seen)});
  }

  const Network& network_;
  Program program_;
  std::set<std::string> taken_;
  std::vector<std::string> names_;
};

}  // namespace

Program network_program(const Network& network, const Evidence& given, const Findings& asked,
                        std::span<const Vertex> shown) {
  return NetworkTeller(network).run(given, asked, shown);
}

}  // namespace bayesat::reductions
