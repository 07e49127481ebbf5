// The C++ contestant of bench/breadth.py. It prints the best wall time of one call, in seconds.
//
//   bench_breadth loaded|plain COMMAND WORD...   a command's function, on its first operand loaded or not
//   bench_breadth query NETWORK A a B b          the library's Pr(A=a given B=b), with nothing around it
#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "bayesat/cli/model.hpp"
#include "bayesat/cli/run.hpp"
#include "bayesat/questions/infer.hpp"

namespace bayesat {
namespace {

template <class Work>
double best_seconds(double within, Work work) {
  const Budget clock;
  double best = 1e9;
  for (double now = 0; now < within;) {
    const double start = clock.elapsed_seconds();
    work();
    now = clock.elapsed_seconds();
    best = std::min(best, now - start);
  }
  return best;
}

double time_command(std::span<const std::string> words) {
  const cli::Command& command = cli::find_command(words[1]);
  std::vector<cli::Option> options = command.options;
  options.insert(options.end(), cli::common_options().begin(), cli::common_options().end());
  const cli::Arguments arguments = cli::Arguments::parse(words.subspan(2), options);
  std::ostringstream unseen;
  cli::Console console({unseen, unseen});
  cli::Call loading(arguments, console);
  const std::unique_ptr<cli::Model> model = words[0] == "loaded" ? cli::load_model(loading) : nullptr;
  return best_seconds(0.05, [&] {
    cli::Call call(arguments, console);
    if (model) call.lend(call.operand(), *model);
    command.run(call);
  });
}

double time_query(std::span<const std::string> words) {
  const NetworkFile file = read_network(read_input(words[1]));
  const Names names(file.network);
  const Question question{{names.finding(words[2], words[3])}, {{names.finding(words[4], words[5])}}};
  const Budget budget;
  return best_seconds(0.5, [&] { questions::infer(file.network, question, {}, budget); });
}

}  // namespace
}  // namespace bayesat

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() < 2 || (words[0] == "query" && words.size() != 6))
    throw bayesat::InputError("see bench/breadth.cpp for the usage");
  fmt::print("{}\n", words[0] == "query" ? bayesat::time_query(words) : bayesat::time_command(words));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
