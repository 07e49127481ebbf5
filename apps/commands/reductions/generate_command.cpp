#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <variant>

#include "bayesat/base/suggest.hpp"
#include "bayesat/commands/call.hpp"
#include "bayesat/commands/command.hpp"
#include "bayesat/commands/model.hpp"
#include "bayesat/commands/networks/probability_report.hpp"
#include "bayesat/commands/numbers.hpp"
#include "bayesat/commands/reductions/instance_file.hpp"
#include "bayesat/eliminate/eliminate.hpp"
#include "bayesat/formats/dimacs.hpp"
#include "bayesat/formats/network_file.hpp"
#include "bayesat/generate/formulas.hpp"
#include "bayesat/generate/networks.hpp"
#include "bayesat/lecture/balanced_majsat.hpp"
#include "bayesat/number/decimal.hpp"
#include "bayesat/questions/count.hpp"

namespace bayesat::commands {
namespace {

using Generated = std::variant<generate::GeneratedFormula, generate::GeneratedNetwork>;

struct Family {
  std::string_view name;
  std::string_view usage;  ///< Names every option that it takes.
  std::string_view summary;
  Generated (*make)(const Call&, Random&);
};

/// Required, unless it has a default.
std::uint32_t size(const Call& call, std::string_view option, std::optional<std::uint32_t> usual = {}) {
  if (!usual) call.arguments().require(option);
  return static_cast<std::uint32_t>(
      call.arguments().whole(option, 0, UINT32_MAX).value_or(usual.value_or(0)));
}

std::optional<bool> wanted_answer(const Call& call) {
  const auto choice = call.arguments().choice("answer", {"no", "yes"});
  return choice ? std::optional(*choice == 1) : std::nullopt;
}

generate::Tables tables(const Call& call) {
  return {size(call, "states", 2), call.arguments().probability("zeros").value_or(0)};
}

Generated exact_count(const Call& call, Random& random) {
  call.arguments().require("models");
  return generate::exact_count(random, size(call, "variables"), *call.arguments().integer("models"));
}

Generated tie(const Call& call, Random& random) {
  return generate::near_tie(random, size(call, "variables"), 0);
}

Generated margin(const Call& call, Random& random) {
  return generate::near_tie(random, size(call, "variables"), call.arguments().integer("margin").value_or(1));
}

Generated majsat(const Call& call, Random& random) {
  const std::uint32_t variables = size(call, "variables");
  const bool answer = wanted_answer(call).value_or(random.coin());
  return lecture::balanced_majsat(random, variables, size(call, "width", std::min(variables, 5U)), answer,
                                  call.budget());
}

Generated random_cnf(const Call& call, Random& random) {
  const std::uint32_t variables = size(call, "variables");
  return generate::random_cnf(random, variables, size(call, "clauses"), size(call, "width", 3));
}

Generated pigeonhole(const Call& call, Random& /*random*/) {
  const std::uint32_t holes = size(call, "holes");
  return generate::pigeonhole(size(call, "pigeons", holes + 1), holes);
}

Generated parity(const Call& call, Random& random) {
  const std::uint32_t variables = size(call, "variables");
  return generate::parity(random, variables, size(call, "equations", variables / 2), size(call, "width", 3),
                          !wanted_answer(call).value_or(true));
}

Generated colouring(const Call& call, Random& random) {
  const std::uint32_t vertices = size(call, "vertices");
  return generate::colouring(random, vertices, size(call, "edges"), size(call, "colours", 3));
}

Generated queens(const Call& call, Random& /*random*/) {
  return generate::queens(size(call, "size"));
}

Generated network(const Call& call, Random& random) {
  const std::uint32_t vertices = size(call, "vertices");
  return generate::random_network(random, vertices, size(call, "width", std::min(vertices - 1, 3U)),
                                  tables(call));
}

Generated grid(const Call& call, Random& random) {
  const std::uint32_t width = size(call, "width");
  return generate::grid_network(random, width, size(call, "length", width), tables(call));
}

constexpr std::array<Family, 11> families{{
    {"exact-count", "--variables N --models K", "exactly K models", exact_count},
    {"tie", "--variables N", "exactly half of the assignments are models", tie},
    {"margin", "--variables N [--margin D]",
     "D more models than half of the assignments (default: 1; it may be negative)", margin},
    {"majsat", "--variables N [--width W] [--answer yes|no]",
     "random wide clauses; one clause more, or one fewer, would change the answer", majsat},
    {"random", "--variables N --clauses M [--width W]", "random clauses of W literals each", random_cnf},
    {"pigeonhole", "--holes H [--pigeons P]", "each pigeon gets a hole, and no two share one", pigeonhole},
    {"parity", "--variables N [--equations M] [--width W] [--answer yes|no]",
     "equations modulo 2, with or without a solution", parity},
    {"colouring", "--vertices N --edges M [--colours C]", "the colourings of a random graph", colouring},
    {"queens", "--size N", "N queens on a board of N by N", queens},
    {"network", "--vertices N [--width W] [--states S] [--zeros P]", "a random network of treewidth W",
     network},
    {"grid", "--width W [--length L] [--states S] [--zeros P]", "a grid network", grid},
}};

const std::vector<Option>& family_options() {
  static const std::vector<Option> options{
      {"variables", "N", "The number of variables in the formula"},
      {"clauses", "M", "For random: the number of clauses"},
      {"models", "K", "For exact-count: the number of models"},
      {"margin", "D", "For margin: how many more models than half of the assignments (default: 1)"},
      {"width", "W",
       "The variables in each clause or equation (default: 3, or 5 for majsat); a network's treewidth "
       "(default: 3); or a grid's width"},
      {"answer", "yes|no",
       "For majsat: the answer wanted (default: drawn at random). For parity: whether there is a solution "
       "(default: yes)"},
      {"holes", "H", "For pigeonhole: the number of holes"},
      {"pigeons", "P", "For pigeonhole: the number of pigeons (default: one more than the holes)"},
      {"equations", "M", "For parity: the number of equations (default: half as many as variables)"},
      {"vertices", "N", "The number of vertices in the graph or network"},
      {"edges", "M", "For colouring: the number of edges"},
      {"colours", "C", "For colouring: the number of colours (default: 3)"},
      {"size", "N", "For queens: the length of the board's side"},
      {"length", "L", "For grid: its length (default: its width)"},
      {"states", "S", "The number of states of each vertex of a network (default: 2)"},
      {"zeros", "P", "The share of table entries that are zero (default: 0)"},
  };
  return options;
}

constexpr double usual_patience_seconds = 10;

Report list_families() {
  Report report;
  Json::Array list;
  for (const Family& family : families) {
    report.text += fmt::format("{} {}\n    {}\n", family.name, family.usage, family.summary);
    list.emplace_back(
        Json::Object{{"name", family.name}, {"options", family.usage}, {"summary", family.summary}});
  }
  report.json.add("families", std::move(list));
  return report;
}

const Family& family_named(const std::string& name) {
  std::vector<std::string> known;
  for (const Family& family : families) {
    if (family.name == name) return family;
    known.emplace_back(family.name);
  }
  const std::string nearest = suggestion(name, known);
  InputError unknown(fmt::format("there is no family '{}'{}", name, nearest));
  throw std::move(unknown).advising(nearest.empty() ? "--list names them" : "");
}

/// The command that makes this instance again. Throws InputError for an option of another family.
std::string recipe(const Call& call, const Family& family) {
  std::string words = fmt::format("bayesat generate {}", family.name);
  for (const Option& option : family_options()) {
    const auto value = call.arguments().text(option.name);
    if (!value) continue;
    if (family.usage.find(fmt::format("--{} ", option.name)) == std::string_view::npos) {
      call.arguments().refuse("{} takes {}, and no {}", family.name, call.arguments().respelled(family.usage),
                              call.arguments().spelling(option.name));
    }
    words += fmt::format(" --{} {}", option.name, *value);
  }
  return fmt::format("{} --seed {}", words, call.seed());
}

/// An instance is worth having without its answer, so running out of patience is no failure.
std::optional<Rational> computed(Call& call, const std::function<Rational(const Budget&)>& solve) {
  const double patience = call.arguments().seconds("patience").value_or(usual_patience_seconds);
  if (call.arguments().has("no-answer")) return std::nullopt;
  try {
    return solve(call.budget().part({.seconds = patience}));
  } catch (const Stopped& stop) {
    call.budget().check();
    call.warn(fmt::format("the answer is left out: it needs more {}",
                          stop.reason() == StopReason::time_limit
                              ? call.arguments().message("time, which --patience gives")
                              : "memory"));
    return std::nullopt;
  }
}

Report deliver_formula(Call& call, const std::optional<std::string>& path,
                       generate::GeneratedFormula generated, const std::string& command) {
  const auto model =
      call.keep(std::make_shared<Model>(FormulaFile(DimacsFile{{std::move(generated.formula)}})));
  const CountingProblem& problem = model->formula->problem;
  const Formula& formula = problem.formula;
  const std::optional<Rational> models =
      generated.models ? Rational(*generated.models) : computed(call, [&](const Budget& budget) {
        return questions::count(problem, {}, budget).value();
      });
  Rows rows{
      {"Formula", counted(formula.variables, "variable") + ", " + counted(formula.clauses.size(), "clause")}};
  Json json =
      Json::Object{{"variables", formula.variables}, {"clauses", formula.clauses.size()}, {"models", models}};
  DimacsPreamble preamble{{command}};
  if (models) {
    const int side = cmp(2 * *models, Rational(power_of_two(formula.variables)));
    const std::string majority = side > 0 ? "yes" : side == 0 ? "no, a tie" : "no";
    preamble.comments.push_back(fmt::format("answer: models {}; SAT {}; MAJSAT {}", models->get_str(),
                                            *models > 0 ? "yes" : "no", majority));
    rows.emplace_back("Models", shortened(*models) + (generated.models ? "" : ", by counting"));
    rows.emplace_back("MAJSAT", majority);
    json.add("majority", side > 0).add("tie", side == 0);
  }
  if (!path) return {.json = std::move(json), .model = model};
  call.write(*path, [&](Output& output) { write_dimacs(output, formula, preamble); });
  rows.emplace_back("Written", *path);
  return {aligned(rows), std::move(json)};
}

Report deliver_network(Call& call, const std::optional<std::string>& path,
                       generate::GeneratedNetwork generated) {
  NetworkFile& file =
      call.keep(NetworkFile{std::move(generated.network), Question{{}, {generated.evidence, {}}}});
  const std::optional<Rational> probability = computed(call, [&](const Budget& budget) {
    return eliminate::probability(file.network, file.question->evidence, {}, budget);
  });
  Rows rows{{"Network", counted(file.network.size(), "vertex", "vertices")},
            {"Question", fmt::format("What is Pr({})?", findings_text(file.network, generated.evidence))}};
  if (probability) {
    file.remarks.push_back({"answer", {probability->get_str()}});
    rows.emplace_back("Answer", with_decimal(*probability));
  }
  const Json json = Json::Object{{"vertices", file.network.size()}, {"probability", probability}};
  if (!path) return {.json = json, .model = std::make_shared<Model>(std::move(file), FileKind::bif)};
  call.warn(write_network(*path, file, call.budget()));
  rows.emplace_back("Written", *path);
  return {aligned(rows), json};
}

Report run_generate(Call& call) {
  if (call.arguments().has("list")) return list_families();
  const Family& family = family_named(call.operand());
  const std::string command = recipe(call, family);
  std::optional<std::string> path = call.arguments().text("output");
  if (!path && !call.takes_models()) path = "-";
  Random random(call.seed());
  Generated generated = family.make(call, random);
  auto* formula = std::get_if<generate::GeneratedFormula>(&generated);
  if (path) check_output_path(*path, formula == nullptr);
  Report report =
      formula != nullptr
          ? deliver_formula(call, path, std::move(*formula), command)
          : deliver_network(call, path, std::get<generate::GeneratedNetwork>(std::move(generated)));
  return path && is_standard_output(*path) ? Report{} : report;
}

}  // namespace

Command generate_command() {
  std::vector<Option> options{
      output_option,
      {"list", "", "Show the families, and the options of each"},
      {"patience", "SECONDS",
       "How long to spend on computing the answer, where it is not known by construction (default: 10)"},
      {"no-answer", "", "Do not compute the answer"}};
  options.insert(options.end(), family_options().begin(), family_options().end());
  return {.name = "generate",
          .operands = "FAMILY",
          .summary = "Write a seeded formula or network, with its answer in a comment",
          .description =
              "The families of formulas are exact-count, tie, margin, majsat, random, pigeonhole, parity, "
              "colouring and queens; those of networks are network and grid. The same seed gives the same "
              "instance everywhere. Without -o, it goes to standard output.",
          .options = std::move(options),
          .examples = {"exact-count --variables 200 --models 12345 -o exact.cnf",
                       "majsat --variables 30 --answer yes --seed 7 -o yes.cnf",
                       "grid --width 8 --zeros 1/4 -o grid.bif"},
          .run = run_generate,
          .keys = {{"variables clauses models majority tie vertices probability"}}};
}

}  // namespace bayesat::commands
