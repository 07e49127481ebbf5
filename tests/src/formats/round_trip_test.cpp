// Writing and then reading keeps the distribution, the names and the question, in every format.
#include <algorithm>

#include "bayesat/enumerate/outcomes.hpp"
#include "bayesat/formats/network_file.hpp"
#include "bayesat/network/names.hpp"
#include "bayesat/support/catch.hpp"
#include "bayesat/support/random_models.hpp"

namespace bayesat {
namespace {

FileKind each_kind() {
  return GENERATE(FileKind::bif, FileKind::xmlbif, FileKind::net, FileKind::xdsl, FileKind::uai);
}

std::string text_of(const NetworkFile& file, FileKind kind) {
  return written_text([&](Output& output) { write_network(output, kind, file); });
}

std::vector<std::string> hostile_names(Random& random, std::size_t count) {
  std::vector<std::string> names{
      "a",    "A",         "0",  "1",   "007", "1e5", "-1",  "table", "default",
      "node", "data",      "v",  "v0",  "s0",  "lt5", "<5",  ">=7.5", "a b",
      "a_b",  "a_b_2",     " a", "a\n", "\"",  "\\",  "a,b", "(",     "};",
      "//",   "/*",        "%",  "%41", "#",   "-->", "]]>", "&amp;", "\xC3\xA9t\xC3\xA9",
      "\x01", "vegetable1"};
  random.shuffle(names);
  names.resize(count);
  return names;
}

NetworkFile random_file(Random& random) {
  NetworkFile file{testing::random_network(random, 6)};
  const std::vector<std::string> names = hostile_names(random, file.network.size() + 1);
  file.network.name = names.back();
  for (std::uint32_t i = 0; i < file.network.size(); ++i) {
    Node& node = file.network.nodes[i];
    node.name = names[i];
    node.states = share(hostile_names(random, node.state_count()));
  }
  file.question = Question{testing::random_findings(random, file.network, 2),
                           testing::random_evidence(random, file.network)};
  if (random.coin()) file.question->threshold = Threshold{ratio(random.below(8), 7), random.coin()};
  if (random.coin()) file.question->over.emplace(random.below(2), Vertex{random.below(file.network.size())});
  return file;
}

/// Fair roots under one wide gate or noisy-MAX.
NetworkFile wide_file(Random& random, bool noisy, std::uint32_t parents) {
  NetworkFile file;
  const SharedStates three = share(std::vector<std::string>{"high", "low", "none"});
  Gate gate{random.coin() ? Gate::Kind::any : Gate::Kind::all, {}};
  const auto rows = [](std::uint32_t states, const std::vector<Rational>& entries) {
    return Table::from_rows(states, entries);
  };
  NoisyMax noisy_max{{}, rows(3, {1, 2, 14})};
  Node child{"p0_part1", noisy ? three : boolean_states()};
  for (std::uint32_t i = 0; i < parents; ++i) {
    child.parents.push_back(file.network.add(
        {"p0_part1_part" + std::to_string(i), boolean_states(), {}, share(rows(2, {1, 1}))}));
    gate.inputs.push_back(State{random.below(2U)});
    noisy_max.causes.push_back(random.coin() ? rows(3, {0, 0, 1, 1, i, 3}) : rows(3, {i, 0, 2, 0, 0, 1}));
  }
  child.rule = noisy ? share(noisy_max) : share(gate);
  file.network.add(child);
  return file;
}

}  // namespace

TEST_CASE("a written network reads back") {
  const FileKind kind = each_kind();
  Random random(3);
  for (int round = 0; round < 150; ++round) {
    const NetworkFile file = random_file(random);
    const std::string text = text_of(file, kind);
    INFO(text);
    const NetworkFile back = read_network({"f", text});
    REQUIRE(back.warnings.empty());
    const Names names(back.network);
    const auto moved = [&](Vertex vertex) {
      return kind == FileKind::uai ? vertex : names.vertex(file.network[vertex].name);
    };
    const auto all_moved = [&](Findings findings) {
      for (Finding& finding : findings) finding.vertex = moved(finding.vertex);
      return findings;
    };
    Findings outcome;
    for (const Vertex vertex : file.variables()) {
      if (kind != FileKind::uai) REQUIRE(*back.network[moved(vertex)].states == *file.network[vertex].states);
      outcome.push_back({vertex, State{random.below(file.network[vertex].state_count())}});
    }
    if (kind != FileKind::uai) REQUIRE(back.network.name == file.network.name);
    REQUIRE(enumerate::probability(back.network, {all_moved(outcome)}) ==
            enumerate::probability(file.network, {outcome}));

    const Question &asked = *file.question, &kept = back.question.value();
    REQUIRE(enumerate::probability(back.network, kept.evidence) ==
            enumerate::probability(file.network, asked.evidence));
    REQUIRE(kept.query == all_moved(asked.query));
    REQUIRE(kept.threshold.has_value() == asked.threshold.has_value());
    if (asked.threshold)
      REQUIRE((kept.threshold->value == asked.threshold->value &&
               kept.threshold->or_equal == asked.threshold->or_equal));
    REQUIRE(kept.over.has_value() == asked.over.has_value());
    if (asked.over) REQUIRE(std::ranges::equal(*asked.over, *kept.over, {}, moved));
  }
}

TEST_CASE("wide rules become chains of auxiliary vertices, unless the format has them") {
  const FileKind kind = each_kind();
  const bool noisy = GENERATE(false, true);
  Random random(static_cast<std::uint64_t>(kind));
  const NetworkFile file = wide_file(random, noisy, 10);
  const NetworkFile back = read_network({"f", text_of(file, kind)});
  CHECK(back.auxiliary.empty() == (noisy && kind == FileKind::xdsl));
  const std::vector<Vertex> variables = back.variables();
  REQUIRE(variables.size() == file.network.size());
  for (std::uint32_t state = 0; state < 2; ++state) {
    const Findings before{{Vertex{4}, true_state}, {Vertex{10}, State{state}}};
    const Findings after{{variables[4], true_state}, {variables[10], State{state}}};
    CHECK(enumerate::probability(back.network, {after}) == enumerate::probability(file.network, {before}));
  }
  CHECK(text_of(wide_file(random, noisy, 200), kind).size() < 200'000);
}

TEST_CASE("a product of potentials keeps its meaning in every format") {
  const FileKind kind = each_kind();
  const std::string entry = GENERATE("0.25", "1/3");
  const NetworkFile file =
      read_network({"f", "MARKOV 3 2 3 2 3 2 1 0 1 0 0  6 300 1 0 2 5 " + entry + " 2 0.5 7 1 4"});
  const NetworkFile back = read_network({"f", text_of(file, kind)});
  const auto sum = [](const NetworkFile& model, const std::string& state) {
    Findings findings = model.undirected.value().findings;
    findings.push_back(Names(model.network).finding("1", state));
    return Rational(model.undirected->scale * enumerate::probability(model.network, {findings}));
  };
  CHECK(back.variables().size() == 3);
  CHECK(sum(file, "0") == (150 + 7) * 4 * 2);
  for (const std::string state : {"0", "1", "2"}) CHECK(sum(back, state) == sum(file, state));
  CHECK(text_of(back, FileKind::uai).starts_with("MARKOV") == (entry == "0.25"));
}

TEST_CASE("rows are written as short decimals in the right proportion") {
  const auto row = [](const std::string& entries) {
    const std::string text = text_of(
        read_network({"f", "node a { states = (x y z); } potential (a) { data = (" + entries + "); }"}),
        FileKind::bif);
    const std::size_t start = text.find("table ") + 6;
    return text.substr(start, text.find(';', start) - start);
  };
  CHECK(row("1 1 1") == "0.3333333333333, 0.3333333333333, 0.3333333333333");
  CHECK(row("1 0 7") == "0.125, 0, 0.875");
  CHECK(row("0.1000001 0.2 0.70") == "0.1000001, 0.2, 0.7");
  CHECK(row("2e-200 0 1.0") == "2e-200, 0, 1");
}

TEST_CASE("renaming is announced, and the extension chooses the format") {
  const NetworkFile file =
      read_network({"f", "variable Age { type discrete [2] { <5, 5+ }; } probability (Age) { table 1 0; }"});
  Warnings notices;
  written_text([&](Output& output) { notices = write_network(output, FileKind::xdsl, file); });
  REQUIRE(notices.size() == 1);
  CHECK_THAT(notices[0], Mentions("'<5' to 'lt5', '5+' to 's5plus'"));
  CHECK(network_kind_of_path("n.xml") == FileKind::xmlbif);
  CHECK_THROWS_WITH(network_kind_of_path("n.cnf"), Mentions(".bif"));
}

}  // namespace bayesat
