#include "bayesat/teaching/exercise/paper_network.hpp"

#include <fmt/core.h>

#include <array>

#include "bayesat/enumerate/outcomes.hpp"
#include "bayesat/number/decimal.hpp"
#include "bayesat/reductions/ancestors.hpp"
#include "bayesat/teaching/exercise/sheet.hpp"

namespace bayesat::teaching {
namespace {

/// The rows of a table differ, and none is 0.5, so that a wrong row or column gives a wrong answer.
void add_tables(Random& random, Network& network) {
  for (Node& node : network.nodes) {
    std::array<std::uint64_t, 8> tenths{1, 2, 3, 4, 6, 7, 8, 9};
    random.shuffle(tenths);
    Table table{2};
    for (const std::uint64_t weight : std::span(tenths).first(std::size_t{1} << node.parents.size())) {
      table.weights.push_back(10 - weight);
      table.weights.push_back(weight);
    }
    node.rule = share(std::move(table));
  }
}

Findings random_findings(Random& random, const Vertices& vertices) {
  Findings findings;
  for (const Vertex vertex : vertices) findings.push_back({vertex, State{random.below(2U)}});
  return findings;
}

const Finding* finding_on(const Findings& findings, Vertex vertex) {
  const auto found = std::ranges::find(findings, vertex, &Finding::vertex);
  return found == findings.end() ? nullptr : &*found;
}

Vertices ancestral_set(const Network& network, const Findings& findings) {
  const std::vector<std::uint32_t> uses = reductions::count_uses(network, {findings, {}});
  Vertices vertices = all_vertices(network);
  std::erase_if(vertices, [&](Vertex vertex) { return uses[index(vertex)] == 0; });
  return vertices;
}

/// "Pr(C=1 | A, B=0)": a vertex has a state where the findings give one.
std::string factor_text(const Network& network, Vertex vertex, const Findings& findings) {
  const auto text = [&](Vertex each) {
    const Finding* finding = finding_on(findings, each);
    return finding != nullptr ? fmt::format("{}={}", network[each].name, index(finding->state))
                              : network[each].name;
  };
  std::vector<std::string> parents;
  for (const Vertex parent : network[vertex].parents) parents.push_back(text(parent));
  return fmt::format("Pr({}{}{})", text(vertex), parents.empty() ? "" : " | ", joined(parents, ", "));
}

Grid table_grid(const Network& network, Vertex vertex) {
  const Node& node = network[vertex];
  Grid grid;
  for (const Vertex parent : node.parents) grid.header.push_back("$" + network[parent].name + "$");
  grid.header.push_back("$" + factor_text(network, vertex, {{vertex, true_state}}) + "$");
  std::vector<State> states(node.parents.size());
  do {
    auto& row = grid.rows.emplace_back();
    for (const State state : states) row.push_back(std::to_string(index(state)));
    row.push_back(entry_text(network.probability(vertex, true_state, states)));
  } while (reductions::next_row(network, node, states));
  return grid;
}

std::string product_text(const Network& network, const std::vector<State>& outcome) {
  std::vector<std::string> factors;
  for (const Vertex vertex : all_vertices(network)) {
    std::vector<State> states;
    for (const Vertex parent : network[vertex].parents) states.push_back(outcome[index(parent)]);
    factors.push_back(entry_text(network.probability(vertex, outcome[index(vertex)], states)));
  }
  return joined(factors, " · ");
}

/// Runs the enumeration on the vertices that matter, and returns a row for each outcome.
Grid add_terms(PaperQuestion& question, const Vertices& needed, const Vertices& summed) {
  const Network part = subgraph(question.network, needed);
  const auto local = [&](Vertex vertex) {
    return static_cast<std::uint32_t>(std::ranges::find(needed, vertex) - needed.begin());
  };
  Findings evidence = question.evidence;
  for (Finding& finding : evidence) finding.vertex = Vertex{local(finding.vertex)};
  Grid grid;
  for (const Vertex vertex : summed) grid.header.push_back("$" + question.network[vertex].name + "$");
  grid.header.insert(grid.header.end(), {"product", "value"});
  const auto add_term = [&](const std::vector<State>& outcome, const Rational& term) {
    auto& row = grid.rows.emplace_back();
    for (const Vertex vertex : summed) row.push_back(std::to_string(index(outcome[local(vertex)])));
    row.insert(row.end(), {"$" + product_text(part, outcome) + "$", entry_text(term)});
    question.terms.push_back(term);
    question.of_evidence += term;
    const auto holds = [&](const Finding& finding) {
      return outcome[local(finding.vertex)] == finding.state;
    };
    if (std::ranges::all_of(question.query, holds)) question.of_both += term;
  };
  enumerate::for_each_outcome(part, {evidence, {}}, add_term, exercise_budget());
  std::ranges::sort(grid.rows);
  return grid;
}

void work_out(PaperQuestion& question, const Vertices& needed) {
  const Network& network = question.network;
  const Dag graph(network);
  Vertices barren, summed;
  std::vector<std::string> factors;
  for (const Vertex vertex : all_vertices(network)) {
    if (!has(needed, vertex)) {
      barren.push_back(vertex);
      continue;
    }
    if (finding_on(question.evidence, vertex) == nullptr) summed.push_back(vertex);
    factors.push_back(factor_text(network, vertex, question.evidence));
  }
  const Grid terms = add_terms(question, needed, summed);
  std::string lead = barren.empty()
                         ? ""
                         : fmt::format("Nothing that is asked depends on {}, which sums out to 1. ",
                                       named_in_words(graph, barren));
  const std::string evidence = "Pr(" + question.text(question.evidence) + ")";
  lead += summed.empty() ? fmt::format("By the factorisation, ${}$ is the product", evidence)
                         : fmt::format("By the factorisation, ${}$ is the sum, over the states of {}, of",
                                       evidence, named_in_words(graph, summed));
  Document& working = question.working;
  working = {Paragraph{lead}, Display{"$" + joined(factors, " · ") + "$"}, terms};
  std::string total = fmt::format("So ${} = {}$.", evidence, entry_text(question.of_evidence));
  if (!question.query.empty()) {
    total += fmt::format(" Keeping only ${0}$ gives $Pr({0}, {1}) = {2}$.", question.text(question.query),
                         question.text(question.evidence), entry_text(question.of_both));
  }
  working.emplace_back(Paragraph{total});
}

Json findings_json(const Network& network, const Findings& findings) {
  Json object = Json::Object{};
  for (const Finding& finding : findings) object.add(network[finding.vertex].name, index(finding.state));
  return object;
}

}  // namespace

std::string PaperQuestion::asked() const {
  return fmt::format("Pr({}{}{})", text(query), query.empty() ? "" : " | ", text(evidence));
}

std::string PaperQuestion::text(const Findings& findings) const {
  return findings_text(network, findings);
}

Rational PaperQuestion::probability(const Findings& findings) const {
  return enumerate::probability(network, {findings, {}}, exercise_budget());
}

Document PaperQuestion::statement(const std::string& question) const {
  Document document{Paragraph{"Each variable of this Bayesian network is 0 or 1."}, figure_of(Dag(network))};
  for (const Vertex vertex : all_vertices(network)) document.emplace_back(table_grid(network, vertex));
  document.emplace_back(Paragraph{question});
  return document;
}

Json PaperQuestion::model() const {
  return Json::Object{{"network", network_json(network)},
                      {"query", findings_json(network, query)},
                      {"evidence", findings_json(network, evidence)}};
}

PaperQuestion random_question(Random& random, const QuestionSize& size) {
  for (;;) {
    PaperQuestion question{random_graph(random, size.graph)};
    const Vertices order = shuffled_vertices(random, size.graph.vertices);
    question.evidence = random_findings(random, sorted_part(order, 0, size.evidence));
    const Vertices needed = ancestral_set(question.network, question.evidence);
    if (needed.size() != size.query + size.evidence + size.hidden) continue;
    Vertices others = order;
    std::erase_if(others, [&](Vertex vertex) { return !has(needed, vertex); });
    question.query = random_findings(random, sorted_part(others, size.evidence, size.query));
    add_tables(random, question.network);
    work_out(question, needed);
    if (size.query == 0 || question.answer() != question.probability(question.query)) return question;
  }
}

std::string with_rounding(const Rational& value) {
  std::string exact = entry_text(value);
  if (exact.find('/') == std::string::npos) return exact;
  return exact + " ≈ " + entry_text(parse_rational(scientific(value, 4)));
}

}  // namespace bayesat::teaching
