// What the checker proves from our certificates, against enumeration and the engines.
#include <filesystem>
#include <iterator>
#include <set>

#include "../../checker/proved.hpp"
#include "bayesat/enumerate/outcomes.hpp"
#include "bayesat/formats/network_file.hpp"
#include "bayesat/questions/infer.hpp"
#include "bayesat/questions/infer_certificate.hpp"
#include "bayesat/support/catch.hpp"
#include "bayesat/support/paths.hpp"
#include "bayesat/support/random_models.hpp"

namespace bayesat::testing {
namespace {

using questions::infer_certificate;

std::string bif_of(const Network& network) {
  return written_text([&](Output& output) { write_network(output, FileKind::bif, {network}); });
}

/// A network, as its BIF file holds it, and a question about it.
struct Case {
  Case(Random& random, std::uint32_t most_vertices) {
    const Network drawn = random_network(random, most_vertices);
    bif = bif_of(drawn);
    network = read_network({"random", bif}).network;
    question = {random_findings(random, drawn, 2), random_evidence(random, drawn)};
  }

  /// Nothing if the evidence of a query is impossible.
  std::optional<Rational> enumerated() const {
    Rational evidence = enumerate::probability(network, question.evidence);
    if (question.query.empty()) return evidence;
    if (evidence == 0) return std::nullopt;
    Evidence both = question.evidence;
    both.findings.insert(both.findings.end(), question.query.begin(), question.query.end());
    return Rational(enumerate::probability(network, both) / evidence);
  }

  std::string bif;
  Network network;
  Question question;
};

bool is_refusal(const std::string& outcome) {
  return outcome.starts_with("refused");
}

std::string spelt(bool value) {
  return value ? "true" : "false";
}

/// Long entries, so that the checker's bounds are rounded.
Network chain(std::uint32_t length) {
  const Rational stay("123456789123456789/1000000000000000003");
  const std::vector<Rational> rows{stay, 1 - stay, Rational(2, 7), Rational(5, 7)};
  Network network;
  network.add({"v0", boolean_states(), {}, share(Table::from_rows(2, std::span(rows).first(2)))});
  for (std::uint32_t i = 1; i < length; ++i)
    network.add(
        {"v" + std::to_string(i), boolean_states(), {Vertex{i - 1}}, share(Table::from_rows(2, rows))});
  return network;
}

/// Likelihoods that differ from state to state weigh every entry of every table that they reach.
void compare_readers(const Input& input, std::uint32_t most_vertices) {
  const NetworkFile file = read_network(input);
  Question question;
  for (std::uint32_t i = 0; i < std::min(file.network.size(), most_vertices); ++i) {
    const Vertex vertex{file.network.size() - 1 - i};
    Likelihood& likelihood = question.evidence.likelihoods.emplace_back(Likelihood{vertex});
    for (std::uint32_t state = 0; state < file.network[vertex].state_count(); ++state)
      likelihood.weights.emplace_back(state * state + i + 1);
  }
  CHECK(proved(input.text, infer_certificate(file.network, question), "exact") ==
        questions::infer(file.network, question, {.exact = true}).probability.lower.get_str());
}

}  // namespace

TEST_CASE("certified fractions, verdicts and ties are those of enumeration") {
  Random random(14);
  int impossible = 0, with_zeros = 0;
  for (int round = 0; round < 600; ++round) {
    Case drawn(random, 8);
    const std::string text = infer_certificate(drawn.network, drawn.question);
    CAPTURE(round, drawn.bif, text);
    with_zeros += text.find('!') != text.npos ? 1 : 0;
    const std::optional<Rational> truth = drawn.enumerated();
    if (!truth) {
      ++impossible;
      drawn.question.threshold = {Rational(random.below(3)) / 2, random.coin()};
      CHECK_THAT(proved(drawn.bif, text), Mentions("probability 0"));
      CHECK_THAT(proved(drawn.bif, infer_certificate(drawn.network, drawn.question)),
                 Mentions("probability 0"));
      continue;
    }
    CHECK(proved(drawn.bif, text, "exact") == truth->get_str());
    const Rational value = random.coin() && *truth <= 1 ? *truth : Rational(random.below(8)) / 7;
    const bool or_equal = random.coin();
    drawn.question.threshold = {value, or_equal};
    const std::string verdict =
        infer_certificate(drawn.network, drawn.question, {.exact = random.below(4) == 0});
    CHECK(proved(drawn.bif, verdict, "above") == spelt(or_equal ? *truth >= value : *truth > value));
    CHECK(proved(drawn.bif, verdict, "tie") == spelt(*truth == value));
  }
  CHECK(impossible > 20);
  CHECK(with_zeros > 50);
}

TEST_CASE("rounded bounds never decide wrongly, however close the threshold is") {
  const Network network = chain(60);
  const std::string bif = bif_of(network);
  Question question{{{Vertex{30}, true_state}}, {{{Vertex{59}, true_state}, {Vertex{28}, false_state}}}};
  const Rational truth = questions::infer(network, question, {.exact = true}).probability.lower;
  int by_bounds = 0;
  for (int bits = 100; bits < 150; ++bits) {
    for (const int side : {-1, 1}) {
      question.threshold = {truth + (Rational(side) >> bits)};
      const std::string text = infer_certificate(network, question);
      CHECK(proved(bif, text, "above") == spelt(side < 0));
      by_bounds += proved(bif, text, "exact") == "no such key" ? 1 : 0;
    }
  }
  CHECK(by_bounds > 20);
  CHECK(by_bounds < 80);
}

TEST_CASE("evidence far below the range of floating point is decided by bounds") {
  const Network network = chain(3000);
  Question question{{{Vertex{2999}, true_state}}, {}, Threshold{Rational(1, 2)}};
  for (std::uint32_t i = 0; i < 2999; ++i) question.evidence.findings.push_back({Vertex{i}, false_state});
  const std::string bif = bif_of(network), text = infer_certificate(network, question);
  CHECK(proved(bif, text, "above") == "true");
  CHECK(proved(bif, text, "exact") == "no such key");
}

TEST_CASE("a damaged plan proves the same fraction, or nothing") {
  Random random(15);
  int refused = 0, accepted = 0;
  for (int round = 0; round < 300; ++round) {
    const Case drawn(random, 7);
    const std::optional<Rational> truth = drawn.enumerated();
    std::istringstream text(infer_certificate(drawn.network, drawn.question));
    const std::vector<std::string> words{std::istream_iterator<std::string>(text), {}};
    std::vector<std::size_t> in_plans;
    for (std::size_t i = 0, in_plan = 0; i < words.size(); ++i) {
      if (words[i] == ";") in_plan = 0;
      if (in_plan != 0) in_plans.push_back(i);
      if (words[i] == "sum") in_plan = 1;
    }
    for (int attempt = 0; attempt < 10 && !in_plans.empty(); ++attempt) {
      std::vector<std::string> changed = words;
      std::string &one = changed[in_plans[random.below(in_plans.size())]],
                  &other = changed[in_plans[random.below(in_plans.size())]];
      const Node& node = drawn.network.nodes[random.below(drawn.network.size())];
      const int kind = random.below(5);
      if (kind == 0) std::swap(one, other);
      if (kind == 1) one = other = "";
      if (kind == 2) one = other;
      if (kind == 3) one += " " + node.name + " *";
      if (kind == 4)
        one.insert(0, ("! " + node.name + " " + node.states->front() + " ").append(other).append(" "));
      std::string damaged;
      for (const std::string& word : changed) damaged += word + ' ';
      CAPTURE(drawn.bif, damaged);
      const std::string outcome = proved(drawn.bif, damaged, "exact");
      ++(is_refusal(outcome) ? refused : accepted);
      if (!is_refusal(outcome)) CHECK(outcome == (truth ? truth->get_str() : "a refusal"));
    }
  }
  CHECK(refused > 1000);
  CHECK(accepted > 100);
}

TEST_CASE("offered for a changed network, a certificate proves what is true of that one, or nothing") {
  Random random(16);
  int refused = 0, accepted = 0;
  for (int round = 0; round < 500; ++round) {
    Case drawn(random, 6);
    const std::string text = infer_certificate(drawn.network, drawn.question);
    const Vertex vertex{random.below(drawn.network.size())};
    Node& node = drawn.network.nodes[index(vertex)];
    const Vertex first = parents_first(drawn.network).front();
    if (random.coin() && first != vertex && std::ranges::count(node.parents, first) == 0)
      node.parents.push_back(first);
    std::size_t rows = 1;
    for (const Vertex parent : node.parents) rows *= drawn.network[parent].state_count();
    std::vector<Rational> entries(rows * node.state_count());
    for (Rational& entry : entries) entry = random.between(1, 5);
    node.rule = share(Table::from_rows(node.state_count(), entries));
    const std::string outcome = proved(bif_of(drawn.network), text, "exact");
    ++(is_refusal(outcome) ? refused : accepted);
    if (!is_refusal(outcome)) CHECK(outcome == drawn.enumerated().value().get_str());
  }
  CHECK(refused > 30);
  CHECK(accepted > 100);
}

TEST_CASE("the checker means by a BIF file what we do, or refuses it") {
  const std::set<std::string> needs_converting{"intervals.bif", "name_with_blank.bif",
                                               "state_with_blank.bif"};
  int compared = 0;
  for (const char* folder : {"tests/inputs/networks", "tests/stored", "instances"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path(folder))) {
      if (entry.path().extension() != ".bif") continue;
      CAPTURE(entry.path());
      Input input = read_input(entry.path());
      const std::string alone =
          proved(input.text, certificate("infer evidence ; sum ; query ; sum ;"), "exact");
      try {
        const Network network = read_network(input).network;
        if (needs_converting.contains(entry.path().filename())) {
          CHECK_THAT(alone, Mentions("bayesat convert"));
          input.text = bif_of(network);
        }
      } catch (const InputError&) {
        CHECK_THAT(alone, Mentions("of the network"));
        continue;
      }
      compare_readers(input, 20);
      ++compared;
    }
  }
  CHECK(compared > 12);
}

TEST_CASE("the checker reads the corpus's networks as we do") {
  const auto folder = corpus_path("networks/bif");
  if (!folder) return;
  for (const char* name :
       {"alarm", "andes", "asia", "cancer", "child", "earthquake", "hailfinder", "hepar2", "insurance",
        "link", "munin1", "pathfinder", "pigs", "sachs", "survey", "win95pts"}) {
    CAPTURE(name);
    compare_readers(read_input(*folder + "/" + name + ".bif.gz"), 4);
  }
}

TEST_CASE("no certificate is written for a maximum, a bad question, or a network that is too wide") {
  Network network = chain(2);
  CHECK_THROWS_AS(infer_certificate(network, {.over = std::vector{Vertex{0}}}), InputError);
  CHECK_THROWS_AS(infer_certificate(network, {{{Vertex{2}, true_state}}}), InputError);
  CHECK_THROWS_AS(infer_certificate(network, {}, {.always = {{Vertex{0}, State{2}}}}), InputError);

  // Every two of 60 roots have an observed child.
  const SharedRule root = network.nodes[0].rule;
  network.nodes.clear();
  Question question;
  for (std::uint32_t i = 0; i < 60; ++i) network.add({"r" + std::to_string(i), boolean_states(), {}, root});
  const SharedRule either = share(Gate{Gate::Kind::any, {true_state, true_state}});
  for (std::uint32_t i = 0; i < 60; ++i) {
    for (std::uint32_t j = 0; j < i; ++j) {
      const std::string name = "c" + std::to_string(network.size());
      question.evidence.findings.push_back(
          {network.add({name, boolean_states(), {Vertex{i}, Vertex{j}}, either}), true_state});
    }
  }
  CHECK_THROWS_WITH(infer_certificate(network, question), Mentions("2^26 entries"));
}

}  // namespace bayesat::testing
