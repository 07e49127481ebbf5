#include <fmt/core.h>

#include "bayesat/commands/programs/program_input.hpp"
#include "bayesat/reductions/simplify.hpp"

namespace bayesat::commands {
namespace {

/// A series of n steps has a derivation of n programs, each of n lines.
constexpr std::size_t most_derivation_bytes = std::size_t{4} << 20;

Report run_simplify(Call& call) {
  Json::Array steps;
  std::string working;
  const program::Program& program = load_program(call);
  std::string previous = call.arguments().has("explain") ? story_text(program) : "";
  reductions::SimplifyOptions options;
  if (call.arguments().has("explain")) {
    options.on_step = [&](const std::string& rewrite, const program::Program& after) {
      const std::string text = story_text(after);
      if (text == std::exchange(previous, text)) return true;
      steps.emplace_back(Json::Object{{"rewrite", rewrite}, {"program", text}});
      working += fmt::format("# Step {}. {}.\n{}\n", steps.size(), rewrite, text);
      return working.size() < most_derivation_bytes;
    };
  }
  const std::string text = story_text(reductions::simplify(program, options, call.budget()).program);
  Report report{text, Json::Object{{"program", text}}};
  if (const auto path = call.arguments().text("output")) {
    call.write(*path, [&](Output& output) { output << text; });
    if (is_standard_output(*path)) return {};
    report.text = fmt::format("Wrote {}\n", *path);
  }
  if (!options.on_step) return report;
  const bool is_whole = working.size() < most_derivation_bytes;
  if (!is_whole) working += "# Later steps are left out, as the derivation has passed 4 MiB.\n\n";
  report.text = working + (steps.empty() ? "# No rewrite applies.\n" : "# The result.\n") + report.text;
  report.json.add("steps", steps).add("all_steps", is_whole);
  return report;
}

}  // namespace

Command simplify_command() {
  return {
      .name = "simplify",
      .operands = "P.story",
      .summary = "Print a simpler program with the same answer",
      .description =
          "Drops what nothing demands, absorbs readings into conjugate priors, and integrates out "
          "normals, all in exact arithmetic. What it cannot improve, it keeps.",
      .options = {{"explain", "", "Show each rewrite, and the program after it"}, data_option, output_option},
      .examples = {"instances/programs/02_filter.story --explain"},
      .run = run_simplify,
      .keys = {{"program"}, {"steps all_steps", "explain"}}};
}

}  // namespace bayesat::commands
