// Numbers, containers, the command line, and what a cluster's processes send each other.
#include <algorithm>

#include "bayesat/cli/run.hpp"
#include "bayesat/cluster/cubes.hpp"
#include "bayesat/formats/csv.hpp"
#include "bayesat/formats/dimacs.hpp"
#include "bayesat/formats/files/compression.hpp"
#include "bayesat/formats/files/text.hpp"
#include "bayesat/formats/json.hpp"
#include "bayesat/formats/network_file.hpp"
#include "bayesat/independence/statement.hpp"
#include "bayesat/number/decimal.hpp"
#include "target.hpp"

namespace bayesat::fuzz {
namespace {

void try_number(const Input& input, const Budget& /*budget*/) {
  const Rational value = parse_rational(input.text);
  if (bit_length(value.get_num()) + bit_length(value.get_den()) > 10'000) return;
  const auto back = [](const std::string& text) { return read_back([&] { return parse_rational(text); }); };
  require(back(exact_decimal(value).value_or(value.get_str())) == value, "the number changed");
  require(back(scientific(value, 3, Rounding::down)) <= value &&
              value <= back(scientific(value, 3, Rounding::up)),
          "rounding went the wrong way");
}

void try_compression(const Input& input, const Budget& budget) {
  const auto compression = compression_of_content(input.text);
  if (!compression) throw InputError("not compressed");
  require(decompressed(input, *compression, budget).size() <= budget.memory(), "the limit was passed");
}

void try_csv(const Input& input, const Budget& budget) {
  for (const CsvRow row : read_csv(input, budget)) {
    std::vector<std::string> cells(row.size());
    std::ranges::transform(row, cells.begin(), &CsvCell::text);
    const Input written{"back",
                        "sep=,\n" + written_text([&](Output& output) { write_csv_row(output, cells); })};
    const Lists<CsvCell> back = read_back([&] { return read_csv(written, budget); });
    const auto same = [](const CsvCell& cell, const std::string& text) {
      return cell.text == text || cell.text == "'" + text;
    };
    require(back.size() == 1 && std::ranges::equal(back[0], cells, same), "the row changed");
  }
}

void try_json(const Input& input, const Budget& /*budget*/) {
  const Json json = Json::parse(input.text);
  require(read_back([&] { return Json::parse(json.dump()); }) == json, "the value changed");
}

void try_statement(const Input& input, const Budget& /*budget*/) {
  std::vector<std::string> names;
  const independence::Statement statement = independence::parse_statement(input.text, names);
  require(
      read_back([&] { return independence::parse_statement(text(statement, names), names); }) == statement,
      "the statement changed");
}

/// A word on each line.
void try_options(const Input& input, const Budget& /*budget*/) {
  static constexpr commands::Option options[] = {
      {"flag", "", "", 'f'}, {"whole", "N", "", 'n'}, {"share", "P"},   {"time", "S"},
      {"size", "B"},         {"mode", "M"},           {"names", "A,B"}, {"pair", "A=a", "", 0, true}};
  std::vector<std::string> words;
  for (std::string_view rest = input.text; !rest.empty(); rest.remove_prefix(rest.empty() ? 0 : 1))
    words.emplace_back(take_line(rest));
  const auto arguments = cli::parse_arguments(words, options);
  require(arguments.whole("whole", 1, 9).value_or(1) - 1 < 9, "a whole number is out of range");
  require(arguments.probability("share").value_or(0) <= 1, "a probability is out of range");
  require(arguments.seconds("time").value_or(1) >= 0, "a time is negative");
  require(arguments.bytes("size").value_or(1) > 0, "a size is zero");
  arguments.choice("mode", {"fast", "plain"});
  arguments.names("names");
  arguments.pairs("pair");
}

void try_job(const Input& input, const Budget& /*budget*/) {
  const std::string written = cluster::job_text(cluster::job_from_text(input.text));
  require(read_back([&] { return cluster::job_text(cluster::job_from_text(written)); }) == written,
          "the job changed");
}

Seeds job_seeds() {
  const Input formula{"f", "p cnf 3 2\nc p show 1 2 0\nc p weight 1 1/3 0\n1 -2 0\n2 3 0\n"};
  Seeds seeds{cluster::job_text(read_dimacs(formula).problem)};
  for (const std::string& text : files("tests/inputs/networks", ".xdsl")) {
    seeds.push_back(cluster::job_text(cluster::InferenceJob{
        read_network({"n", text}).network, {{Vertex{0}, State{0}}}, {{}, {{Vertex{0}, {1, 2}}}}}));
  }
  return seeds;
}

void try_piece(const Input& input, const Budget& /*budget*/) {
  if (input.text.find('=') != std::string::npos)
    return require(cube_text(cluster::cube_from_text(input.text)) == input.text, "the piece changed");
  cluster::Sums sums = cluster::sums_from_text(input.text);
  sums.value.canonicalize();
  sums.support.canonicalize();
  require(sums_text(sums) == input.text, "sums that we never wrote were accepted");
}

}  // namespace

std::vector<Target> text_targets() {
  Seeds streams;
  for (const Compression compression : {Compression::gzip, Compression::xz, Compression::bzip2}) {
    streams.push_back(compressed("p cnf 2 1\n1 2 0\n", compression));
    streams.push_back(streams.back() + streams.back());
  }
  return {
      {"number", try_number, {"-1.25e-3", "27/100", "+.5", "1.", "12345678901234567890123E+2"}},
      {"compression", try_compression, streams},
      {"csv",
       try_csv,
       {"Title\r\na;\"b;\"\"c\"\"\n\";=1\r\n;;\n", "sep=|\na|b\n", "\xEF\xBB\xBFx\ty\n-1\t2\n"}},
      {"json", try_json, {R"({"a": [1, -2.5e3, true, null, {}], "\u00e9\ud83d\ude00": "x\n\""})"}},
      {"statement",
       try_statement,
       {"I(A, {}, {B, C})", "I(A; B ∪ C; D + E)", "A _||_ B, C | D", "X ⫫ Y | ∅"}},
      {"options",
       try_options,
       {"file\n-fn3\n--share=1/2\n--time\n0.5\n--size\n1.5 GiB\n--mode\nfast",
        "--names\n'a,''b', c\n--pair\nA=\"x,y\", B = b\n--\n-x"}},
      {"job", try_job, job_seeds()},
      {"piece", try_piece, {"0=1 7=0", "-3/8 1"}},
  };
}

}  // namespace bayesat::fuzz
