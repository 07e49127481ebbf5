#include <fmt/core.h>

#include "bayesat/commands/programs/program_input.hpp"
#include "bayesat/commands/programs/program_report.hpp"
#include "bayesat/number/decimal.hpp"
#include "bayesat/teaching/sample_plots.hpp"

namespace bayesat::commands {
namespace {

constexpr std::array<std::string_view, 3> sample_files{"histogram", "trace", "samples-out"};

/// "(1, [true, 2/3])" as "1,true,0.6666666666666666", which a spreadsheet takes for neither text nor a date.
std::string leaves_of(std::string_view result) {
  constexpr std::string_view punctuation = "()[], ";
  std::string cells;
  for (std::size_t at = 0; (at = result.find_first_not_of(punctuation, at)) != std::string_view::npos;) {
    const std::string_view leaf = result.substr(at, result.find_first_of(punctuation, at) - at);
    if (!cells.empty()) cells += ',';
    cells += leaf.find('/') == std::string_view::npos ? std::string(leaf)
                                                      : fmt::format("{}", parse_rational(leaf).get_d());
    at += leaf.size();
  }
  return cells;
}

/// A result of one shape has a column for each of its booleans and numbers; any other has one column of text.
void write_samples(Output& output, const sample::Sampled& sampled, bool are_chains) {
  output << "chain,weight";
  for (const sample::Component& component : sampled.components) output << ",result" << component.name;
  output << (sampled.components.empty() ? ",result\n" : "\n");
  for (std::size_t chain = 0; chain < sampled.kept.size(); ++chain) {
    for (const auto& [text, weight] : sampled.kept[chain]) {
      const std::string cells = sampled.components.empty() ? '"' + text + '"' : leaves_of(text);
      const std::string row = fmt::format("{},{},{}\n", chain + 1, are_chains ? 1 : weight, cells);
      // A chain's row is repeated for each move that it stood.
      for (auto left = static_cast<std::uint64_t>(are_chains ? weight : 1); left > 0; --left) output << row;
    }
  }
}

void write_files(Call& call, const sample::Sampled& sampled, bool are_chains) {
  for (const std::string_view option : sample_files) {
    const std::optional<std::string> path = call.arguments().text(option);
    if (!path) continue;
    if (option != "samples-out" && !sampled.is_scalar()) {
      call.arguments().forbid({option}, "needs a result that is one number or boolean");
    }
    call.write(*path, [&](Output& output) {
      if (option == "samples-out") return write_samples(output, sampled, are_chains);
      output << (option == "trace" ? teaching::trace_svg : teaching::histogram_svg)(sampled, call.operand());
    });
  }
}

Report report_exact(const questions::ExactAnswer& answer, const std::optional<Rational>& threshold,
                    bool or_equal, Rows rows) {
  if (!threshold) return exact_report(answer, std::move(rows));
  if (!answer.mean) throw InputError("a threshold needs a result that is one number or boolean");
  const bool tie = *answer.mean == *threshold;
  const bool above = tie ? or_equal : *answer.mean > *threshold;
  rows.emplace_back("Verdict", fmt::format("{}: {} {}", above ? "yes" : "no",
                                           tie     ? "a tie at"
                                           : above ? "above"
                                                   : "below",
                                           shortened(*threshold)));
  Report report = exact_report(answer, std::move(rows));
  report.json.add("above", above).add("tie", tie);
  return report;
}

Report run_program(Call& call) {
  const Arguments& arguments = call.arguments();
  const std::vector<std::string> methods{"importance", "mh", "gibbs", "exact", "auto"};
  std::size_t method = arguments.choice("method", methods).value_or(4);
  const std::optional<Rational> threshold = arguments.number("threshold");
  arguments.need("or-equal", "threshold");
  if (threshold && method < 3) arguments.refuse("--threshold needs --method exact: a sampler proves nothing");
  if (threshold) method = 3;
  std::string reason;
  for (const std::string_view option : sample_files) {
    if (!arguments.has(option)) continue;
    if (method == 3) arguments.forbid({option}, "needs a sampler, and the method is exact");
    if (method == 4) reason = arguments.spelling(option) + " asks for samples";
    if (method == 4) method = 2;
  }
  const sample::Options options{
      .sampler = static_cast<sample::Sampler>(std::min<std::size_t>(method, 2)),
      .samples = arguments.whole("samples", 1, std::uint64_t{1} << 50),
      .warm_up = arguments.whole("warm-up", 0, std::uint64_t{1} << 50),
      .chains = static_cast<unsigned>(arguments.whole("chains", 1, 1024).value_or(8)),
      .seed = call.seed(),
      .fresh_runs = !arguments.has("no-fresh-runs"),
      .sweeps = !arguments.has("plain-moves"),
      .keep_samples = arguments.has("samples-out")};
  const questions::InferOptions exact{static_cast<questions::InferEngine>(
      arguments.choice("engine", {"auto", "eliminate", "search"}).value_or(0))};
  const program::Program& program = load_program(call);
  questions::AutomaticAnswer answer{.sampler = options.sampler, .reason = reason};
  if (method == 4) answer = questions::run_automatically(program, options, exact, call.budget());
  if (method == 3) answer.exact = questions::run_exactly(program, exact, call.budget());
  if (method < 3) answer.sampled = sample::sample(program, options, call.budget());
  const std::string& used = methods[answer.exact ? 3 : static_cast<std::size_t>(answer.sampler)];
  Rows rows{{"Method", used}};
  if (!answer.reason.empty()) rows.emplace_back("Because", answer.reason);
  if (answer.sampled) {
    call.warn(answer.sampled->doubts);
    write_files(call, *answer.sampled, answer.sampler != sample::Sampler::importance);
  }
  Report report = answer.exact ? report_exact(*answer.exact, threshold, arguments.has("or-equal"), rows)
                               : sampled_report(*answer.sampled, rows);
  report.json.add("method", used).add("reason", answer.reason.empty() ? Json() : Json(answer.reason));
  return report;
}

}  // namespace

Command run_command() {
  return {
      .name = "run",
      .operands = "P.story",
      .summary = "Find the distribution of a probabilistic program's result",
      .description =
          "Answers a program in the story language: exactly if it has finitely many discrete runs, "
          "and otherwise by sampling. A collapsed or stuck run says so.",
      .options =
          {{"method", "NAME", "auto (default), exact, importance, mh or gibbs"},
           {"samples", "N", "Runs or moves over all chains (default: 400000, more for long stories)"},
           {"chains", "N", "Independent chains (default: 8)"},
           {"warm-up", "N", "Moves that each chain makes first, and leaves out"},
           {"no-fresh-runs", "", "Make single-site moves only, which can get stuck"},
           {"plain-moves", "", "Pick each move's draw at random and compile nothing, as textbooks do"},
           {"threshold", "P", "Prove whether the probability, or the mean, exceeds P"},
           {"or-equal", "", "Count a tie with the threshold as above it"},
           {"engine", "NAME", "For exact: auto (default), eliminate or search"},
           data_option,
           {.name = "histogram", .value = "FILE", .help = "Write a histogram as SVG", .is_output = true},
           {.name = "trace", .value = "FILE", .help = "Write a trace plot as SVG", .is_output = true},
           {.name = "samples-out", .value = "FILE", .help = "Write every sample as CSV", .is_output = true}},
      .examples = {"instances/programs/04_lazy_conditioned.story",
                   "instances/programs/01_alice_bob.story --method mh --samples 100000"},
      .run = run_program,
      .keys = {{"method reason mean variance table"},
               {.names = "standard_error effective_samples r_hat samples warm_up reliable warnings",
                .without = "threshold"},
               {"above tie", "threshold"}}};
}

}  // namespace bayesat::commands
