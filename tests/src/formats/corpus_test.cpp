// Files as people and tools really write them: our own in tests/inputs, and the public corpus.
#include <filesystem>
#include <set>

#include "bayesat/enumerate/models.hpp"
#include "bayesat/enumerate/outcomes.hpp"
#include "bayesat/formats/csv.hpp"
#include "bayesat/formats/dimacs.hpp"
#include "bayesat/formats/network_file.hpp"
#include "bayesat/network/names.hpp"
#include "bayesat/number/decimal.hpp"
#include "bayesat/support/catch.hpp"
#include "bayesat/support/paths.hpp"

namespace bayesat {
namespace {

template <class Visit>
void for_each_record(const std::string& path, Visit visit) {
  const Lists<CsvCell> rows = read_csv(read_input(path));
  REQUIRE(rows.size() > 20);
  for (std::size_t i = 1; i < rows.size(); ++i) {
    INFO(rows[i][0].text);
    visit(rows[i]);
  }
}

Findings findings_of(std::string_view list, const Names& names) {
  Findings findings;
  while (!list.empty() && list != "-") {
    const std::string_view item = list.substr(0, list.find(','));
    findings.push_back(names.finding(item.substr(0, item.find('=')), item.substr(item.find('=') + 1)));
    list.remove_prefix(std::min(list.size(), item.size() + 1));
  }
  return findings;
}

/// Enumerates with every barren vertex held in its first state, which changes no probability.
Rational probability(Network network, const Findings& findings) {
  std::vector<bool> needed(network.size());
  for (const Finding finding : findings) needed[index(finding.vertex)] = true;
  for (const Node& node : network.nodes) {
    for (const Vertex parent : node.parents) needed[index(parent)] = true;
  }
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    if (!needed[i]) network.nodes[i] = {"", network.nodes[i].states, {}, share(Function{{State{0}}})};
  }
  return enumerate::probability(network, {findings});
}

Rational infer(const std::string& path, const std::string& query, const std::string& evidence) {
  const NetworkFile file = read_network(read_input(path));
  const Names names(file.network);
  Findings findings = findings_of(evidence, names);
  if (file.undirected)
    findings.insert(findings.end(), file.undirected->findings.begin(), file.undirected->findings.end());
  const Rational given = probability(file.network, findings);
  if (given == 0) throw InputError("impossible evidence");
  for (const Finding finding : findings_of(query, names)) findings.push_back(finding);
  return probability(file.network, findings) / given;
}

/// Enumerates over the variables up to the last one in use.
Rational count(const std::string& path) {
  CountingProblem problem = read_dimacs(read_input(path)).problem;
  if (beyond_plain(problem)) return enumerate::count(problem).count;
  std::uint32_t used = 0;
  for (const Literal literal : problem.formula.clauses.items())
    used = std::max(used, index(literal.variable()) + 1);
  const std::uint32_t unused = problem.formula.variables - used;
  problem.formula.variables = used;
  return enumerate::count(problem.formula) * power_of_two(unused);
}

Rational average_blanket(const Network& network) {
  std::set<std::pair<Vertex, Vertex>> pairs;
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    std::vector<Vertex> family = network.nodes[i].parents;
    family.push_back(Vertex{i});
    for (const Vertex a : family) {
      for (const Vertex b : family) pairs.emplace(a, b);
    }
  }
  return ratio(pairs.size() - network.size(), network.size());
}

}  // namespace

TEST_CASE("each of our odd inputs gives its result") {
  for_each_record(testing::source_path("tests/inputs/expected.tsv"), [](CsvRow row) {
    const std::string path = testing::source_path("tests/inputs/" + row[0].text);
    const auto answer = [&] {
      return row[1].text == "count" ? count(path) : infer(path, row[2].text, row[3].text);
    };
    if (row[4].text == "refuse") {
      CHECK_THROWS_WITH(answer(), Mentions(row[5].text));
    } else {
      CHECK(answer() == parse_rational(row[4].text));
    }
  });
}

TEST_CASE("the lecture's examples give the lecture's answers") {
  const std::string student = testing::source_path("instances/networks/student.bif");
  CHECK(infer(student, "D=0,G=0,M=0", "P=1") == ratio(27, 100));
  CHECK(infer(student, "D=1,G=0", "-") == ratio(174, 1000));
  const std::string alarm = testing::source_path("instances/networks/alarm.bif");
  CHECK(infer(alarm, "Radio=true", "Earthquake=true,Call=true,Burglary=true") ==
        infer(alarm, "Radio=true", "Earthquake=true,Call=true"));
  CHECK(infer(alarm, "Radio=true", "Call=true") != infer(alarm, "Radio=true", "-"));
}

TEST_CASE("the public formulas load with their published sizes") {
  const auto folder = testing::corpus_path("cnf/");
  if (!folder) return;
  for_each_record(*folder + "expected.tsv", [&](CsvRow row) {
    const CountingProblem problem = read_dimacs(read_input(*folder + row[0].text)).problem;
    CHECK(competition_type(problem) == row[1].text);
    CHECK(std::to_string(problem.formula.variables) == row[2].text);
    CHECK(std::to_string(problem.formula.clauses.size()) == row[3].text);
  });
}

TEST_CASE("the public networks load with their published sizes") {
  const auto folder = testing::corpus_path("networks/");
  if (!folder) return;
  for_each_record(*folder + "structure.tsv", [&](CsvRow row) {
    const NetworkFile file = read_network(read_input(*folder + row[0].text));
    std::size_t edges = 0;
    for (const Node& node : file.network.nodes) edges += node.parents.size();
    CHECK(std::to_string(file.network.size()) == row[1].text);
    CHECK(std::to_string(edges) == row[2].text);
    CHECK(average_blanket(file.network) == parse_rational(row[3].text));
    CHECK(file.warnings.empty());
  });
}

TEST_CASE("the public networks in the other formats load, with their evidence") {
  const auto folder =
      testing::corpus_path(std::string("networks/") + GENERATE("net", "xmlbif", "xdsl", "uai"));
  if (!folder) return;
  for (const auto& entry : std::filesystem::directory_iterator(*folder)) {
    const std::string path = entry.path();
    if (!kind_of_path(path)) continue;
    INFO(path);
    const NetworkFile file = read_network(read_input(path));
    CHECK(file.undirected.has_value() ==
          (path.ends_with("pedigree1.uai") || path.ends_with("Promedus_24.uai")));
    if (std::filesystem::exists(path + ".evid"))
      CHECK_NOTHROW(read_uai_evidence(read_input(path + ".evid"), file));
  }
}

}  // namespace bayesat
