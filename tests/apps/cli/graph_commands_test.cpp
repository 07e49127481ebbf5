#include <sstream>

#include "bayesat/formats/network_file.hpp"
#include "bayesat/independence/blanket.hpp"
#include "bayesat/number/decimal.hpp"
#include "bayesat/support/catch.hpp"
#include "bayesat/support/paths.hpp"
#include "outcome.hpp"

namespace bayesat::testing {
namespace {

const std::string& alarm_file() {
  static const std::string path = source_path("instances/networks/alarm.bif");
  return path;
}

std::string list_of(const Json& names) {
  std::string list;
  for (const Json& name : names.as<Json::Array>()) list += (list.empty() ? "" : ",") + text(name);
  return list;
}

TEST_CASE("dsep answers the lecture's questions, on a network, a typed graph and a file of one") {
  const Scratch scratch;
  const std::string typed = "Radio <- Earthquake -> Alarm <- Burglary; Alarm -> Call";
  for (const std::string& graph : {alarm_file(), typed, scratch.write("alarm.txt", typed)}) {
    const Json blocked =
        answer({"dsep", graph, "--x", "Radio", "--y", "Burglary", "--given", "Earthquake,Call"});
    CHECK(blocked.dump() == Json::parse(R"({"separated": true, "open_path": null})").dump());
    CHECK(list_of(answer({"dsep", graph, "--x", "Radio", "--y", "Call", "--given", ""})["open_path"]) ==
          "Radio,Earthquake,Alarm,Call");
    CHECK(list_of(answer({"blanket", graph, "Burglary"})["blanket"]) == "Earthquake,Alarm");
    CHECK(answer({"equivalent", graph, typed})["equivalent"].as<bool>());
  }
}

TEST_CASE("questions about graphs refuse what has no meaning") {
  CHECK_THAT(refusal({"dsep", alarm_file(), "--x", "Radoi", "--y", "Call"}),
             Mentions("did you mean 'Radio'"));
  CHECK_THAT(refusal({"dsep", "A -> B", "--x", "A", "--y", "B", "--given", "A"}),
             Mentions("'A' is in both X and"));
  CHECK_THAT(refusal({"dsep", "A -> B", "--x", "A"}), Mentions("--y"));
  CHECK_THAT(refusal({"dsep", "A -> B -> A", "--x", "A", "--y", "B"}), Mentions("cycle"));
  CHECK_THAT(refusal({"independent", "A -> B", "--x", "A", "--y", "B"}), Mentions("use dsep"));
  CHECK_THAT(refusal({"equivalent", "A -> B", "A -> C"}), Mentions("only the second has 'C'"));
}

TEST_CASE("an undirected model is separated as an undirected graph is") {
  const Scratch scratch;
  const std::string chain = scratch.write("chain.uai", "MARKOV 3 2 2 2 2 2 0 1 2 1 2 4 1 2 3 4 4 4 1 1 3");
  const Dag graph(read_network(read_input(chain)).network);
  const auto& names = graph.names();
  CHECK_FALSE(answer({"dsep", chain, "--x", names[0], "--y", names[2]})["separated"].as<bool>());
  CHECK_FALSE(answer({"independent", chain, "--x", names[0], "--y", names[2]})["independent"].as<bool>());
  CHECK(
      answer({"dsep", chain, "--x", names[0], "--y", names[2], "--given", names[1]})["separated"].as<bool>());
  CHECK(list_of(answer({"blanket", chain, names[0]})["blanket"]) == names[1]);
}

TEST_CASE("dsep gives the corpus's answers") {
  const auto folder = corpus_path("networks/");
  if (!folder) return;
  std::istringstream lines(content_of(*folder + "dsep.jsonl"));
  int questions = 0;
  for (std::string line; std::getline(lines, line); ++questions) {
    CAPTURE(line);
    const Json asked = Json::parse(line);
    const Json found = answer({"dsep", *folder + text(asked["network"]), "--x", list_of(asked["x"]), "--y",
                               list_of(asked["y"]), "--given", list_of(asked["given"])});
    CHECK(found["separated"].as<bool>() == asked["separated"].as<bool>());
  }
  CHECK(questions == 120);
}

TEST_CASE("blankets have the corpus's average sizes") {
  const auto folder = corpus_path("networks/");
  if (!folder) return;
  std::istringstream table(content_of(*folder + "structure.tsv"));
  std::string file, average;
  std::getline(table, file);
  int networks = 0;
  for (std::size_t vertices = 0, edges = 0; table >> file >> vertices >> edges >> average; ++networks) {
    CAPTURE(file);
    const Dag graph(read_network(read_input(*folder + file)).network);
    std::size_t total = 0;
    for (const Vertex vertex : graph.vertices())
      total += independence::blanket(graph, vertex).members().size();
    CHECK((graph.size() == vertices && graph.edge_count() == edges));
    CHECK(ratio(total, vertices) == parse_rational(average));
  }
  CHECK(networks >= 24);
}

}  // namespace
}  // namespace bayesat::testing
