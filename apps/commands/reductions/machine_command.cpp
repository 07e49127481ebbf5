#include <fmt/core.h>

#include "bayesat/commands/command.hpp"
#include "bayesat/commands/networks/network_input.hpp"
#include "bayesat/commands/numbers.hpp"
#include "bayesat/commands/reductions/instance_file.hpp"
#include "bayesat/lecture/machine.hpp"
#include "bayesat/number/decimal.hpp"

namespace bayesat::commands {
namespace {

using namespace reductions;

std::string votes_text(const std::optional<lecture::Votes>& votes, const Rational& confidence) {
  if (!votes) return "no number of runs helps: at a tie the machine is a fair coin";
  return fmt::format("of {} {} is right with probability at least {}{}", shortened(votes->runs),
                     votes->runs == 1 ? "run" : "runs", shortened(confidence),
                     votes->least ? "; no fewer will do" : ", by Hoeffding's bound");
}

Report run_machine(Call& call) {
  const Arguments& arguments = call.arguments();
  const std::uint64_t runs = arguments.whole("runs", 1, INT64_MAX).value_or(10'000);
  const Rational confidence = arguments.probability("confidence").value_or(ratio(99, 100));
  if (confidence == 1) arguments.refuse("--confidence must be below 1");
  NetworkInstance asked = read_network_instance(call);
  if (asked.question.over)
    arguments.refuse(
        "the file asks for the most probable states, and the machine needs a probability; give --query or "
        "--evidence");
  Instance instance{asked.question.query.empty() ? Problem::sti : Problem::ti, std::move(asked)};
  require_threshold(arguments, instance);
  const std::string question = question_text(instance);
  const lecture::MachineRun result = lecture::run_machine(std::get<NetworkInstance>(std::move(instance.body)),
                                                          runs, call.seed(), call.budget());
  const auto votes = lecture::votes_needed(result.acceptance, confidence);

  const Rational lead = result.acceptance - ratio(1, 2);
  const std::string position = lead == 0 ? "exactly 1/2"
                                         : fmt::format("{} 1/2 by {}", lead > 0 ? "above" : "below",
                                                       everyday(scientific(abs(lead), 6)));
  return {aligned({{"Question", question},
                   {"Machine", "accepts with probability " + with_decimal(result.acceptance)},
                   {"Answer", fmt::format("{}: that is {}", result.above ? "yes" : "no", position)},
                   {"Simulation", fmt::format("accepted {} of {}: {}", result.accepted, counted(runs, "run"),
                                              everyday(scientific(ratio(result.accepted, runs), 6)))},
                   {"Majority", votes_text(votes, confidence)}}),
          Json::Object{{"acceptance", result.acceptance},
                       {"above", result.above},
                       {"tie", lead == 0},
                       {"runs", runs},
                       {"accepted", result.accepted},
                       {"confidence", confidence},
                       {"runs_needed", votes ? Json(votes->runs) : Json()},
                       {"least", votes ? Json(votes->least) : Json()}}};
}

}  // namespace

Command machine_command() {
  return {.name = "machine",
          .operands = "NET",
          .summary = "Run the randomised membership machine that puts threshold inference in PP",
          .description =
              "The machine draws a random outcome of the network, and accepts more than half of the time "
              "exactly when the probability that you ask about is above the threshold. Prints its exact "
              "chance of accepting, a simulation, and how many runs a majority vote would need.",
          .options = with_question_options(
              {{"runs", "N", "How many runs to simulate (default: 10000)"},
               {"confidence", "P", "How often the majority vote must be right (default: 0.99)"}}),
          .examples = {"instances/networks/student.bif --query D=0,G=0,M=0 --evidence P=1 --threshold 1/4"},
          .run = run_machine,
          .keys = {{"acceptance above tie runs accepted confidence runs_needed least"}}};
}

}  // namespace bayesat::commands
