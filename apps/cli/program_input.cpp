#include "bayesat/cli/program_input.hpp"

#include <fmt/core.h>

#include "bayesat/cli/network_input.hpp"
#include "bayesat/cli/program_report.hpp"
#include "bayesat/reductions/network_program.hpp"

namespace bayesat::cli {
namespace {

/// A question without a query asks for the probability of its evidence.
program::Program story_of(const NetworkFile& file) {
  Question question = file.question.value_or(Question());
  if (question.query.empty() && !question.over)
    question.query = std::exchange(question.evidence.findings, {});
  if (file.undirected) {
    const Findings& potentials = file.undirected->findings;
    question.evidence.findings.insert(question.evidence.findings.end(), potentials.begin(), potentials.end());
  }
  return reductions::network_program(file.network, question.evidence, question.query,
                                     question.over.value_or(file.variables()));
}

NetworkFile network_of(const program::Program& program, const Budget& budget) {
  reductions::ProgramNetwork made = questions::program_network(program, budget);
  const auto last = static_cast<std::uint32_t>(made.outcomes.size() - 1);
  return {std::move(made.network), Question{{{made.result, State{last}}}, {made.findings}}};
}

}  // namespace

const program::Program& load_program(Call& call, const Input& input) {
  const std::optional<std::string> path = call.arguments().text("data");
  const std::optional<Input> data = path ? std::optional(call.read(*path)) : std::nullopt;
  return call.keep(read_story(input, data ? &*data : nullptr, call.budget()));
}

const program::Program& load_program(Call& call) {
  return load_program(call, call.read(call.operand()));
}

bool is_story(const Input& input) {
  return input.name.ends_with(".story") || looks_like_story(input.content());
}

Report verify_program(Call& call, const Input& input) {
  const auto answer = questions::run_exactly(load_program(call, input), {.check = true}, call.budget());
  Report report = exact_report(answer, {{"Engines", answer.engines_agree ? "eliminate and search agree"
                                                                         : "eliminate and search DISAGREE"}});
  report.json.add("agree", answer.engines_agree).add("independent", true);
  report.exit = answer.engines_agree ? Exit::answered : Exit::check_failed;
  return report;
}

Report describe_program(Call& call, const Input& input) {
  const program::Program& program = load_program(call, input);
  Rows rows{{"Program", counted(program.body->parts.size(), "outermost line")}};
  Json json = Json::Object{{"kind", "program"}, {"lines", program.body->parts.size()}};
  try {
    const std::size_t vertices = reductions::program_network(program, {}, call.budget()).network.size();
    rows.emplace_back("Network", counted(vertices, "vertex", "vertices"));
    json.add("vertices", vertices);
  } catch (const Stopped& stop) {
    if (stop.reason() != StopReason::declined) throw;
    rows.emplace_back("Network", fmt::format("none: {}", stop.what()));
  }
  return {aligned(rows), json};
}

Report convert_program(Call& call, const Input& input, const std::string& output) {
  const Budget& budget = call.budget();
  if (output.ends_with(".story")) {
    const std::string text = is_story(input) ? story_text(load_program(call, input))
                                             : story_text(story_of(load_network(call, input)));
    write_file(output, [&](Output& out) { out << text; }, budget);
  } else {
    network_kind_of_path(output);
    call.warn(write_network(output, network_of(load_program(call, input), budget), budget));
  }
  if (is_standard_output(output)) return {};
  return {fmt::format("Wrote {}\n", output), Json::Object{{"output", output}}};
}

}  // namespace bayesat::cli
