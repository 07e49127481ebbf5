// The real frame around commands that never look at their budget, as a solver cannot inside a library call.
#include <csignal>
#include <cstring>
#include <thread>

#include "bayesat/cli/process.hpp"

namespace {

using namespace bayesat;
using namespace bayesat::cli;

void multiply_for_ever() {
  Integer number;
  mpz_ui_pow_ui(number.get_mpz_t(), 3, 10'000'000);
  while (Integer(number * number) > 0) continue;
}

Report misbehave(Call& call) {
  call.if_stopped({"so far\n", Json::Object{{"lower", "1"}}});
  call.warn("started");
  const std::string how = call.operand();
  if (how == "multiply") multiply_for_ever();
  if (how == "hoard") {
    for (int megabytes = 0; megabytes < 1000; ++megabytes) call.keep(std::string(1 << 20, 'x'));
  }
  if (how == "exhaust-gmp") call.keep(power_of_two(std::size_t{1} << 36));
  if (how == "exhaust-new") call.keep(std::string(std::size_t{1} << 33, 'x'));
  if (how == "exhaust-thread") std::thread([] { throw std::bad_alloc(); }).join();
  if (how == "freeze") std::raise(SIGSTOP);
  if (how == "crash") std::abort();
  if (how == "disagree") return {.exit = Exit::check_failed};
  while (how == "flood") call.list({.text = "more\n"});
  return {"finished\n"};
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<Command> table{
      {.name = "misbehave", .operands = "HOW", .run = misbehave, .columns = {"lower"}}};
  run_process(std::vector<std::string>(argv + 1, argv + argc), table);
}
