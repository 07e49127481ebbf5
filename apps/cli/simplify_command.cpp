#include <fmt/core.h>

#include "bayesat/cli/program_input.hpp"
#include "bayesat/reductions/simplify.hpp"

namespace bayesat::cli {
namespace {

Report run_simplify(Call& call) {
  Json::Array steps;
  std::string working;
  reductions::SimplifyOptions options;
  if (call.arguments().has("explain")) {
    options.on_step = [&](const std::string& rewrite, const program::Program& after) {
      const std::string text = story_text(after);
      steps.emplace_back(Json::Object{{"rewrite", rewrite}, {"program", text}});
      working += fmt::format("# Step {}. {}.\n{}\n", steps.size(), rewrite, text);
    };
  }
  const std::string text =
      story_text(reductions::simplify(load_program(call), options, call.budget()).program);
  Report report{text, Json::Object{{"program", text}}};
  if (const auto path = call.arguments().text("output")) {
    write_file(*path, [&](Output& output) { output << text; }, call.budget());
    if (is_standard_output(*path)) return {};
    report.text = fmt::format("Wrote {}\n", *path);
  }
  if (!options.on_step) return report;
  report.text = working + (steps.empty() ? "# No rewrite applies.\n" : "# The result.\n") + report.text;
  report.json.add("steps", steps);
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
      .run = run_simplify};
}

}  // namespace bayesat::cli
