// The C++ contestant of bench/breadth.py. It prints the best wall time of one call, in seconds.
//
//   bench_breadth loaded|plain COMMAND WORD...   a command's function, on its first operand loaded or not
//   bench_breadth each COMMAND FOLDER WORD...    the same, on each file of a folder in turn
//   bench_breadth pieces count FILE --pieces=N   a count split, solved piece by piece, and joined
//   bench_breadth query NETWORK                  the library's bare query on the first vertex, given the last
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "bayesat/cli/formula_input.hpp"
#include "bayesat/cli/model.hpp"
#include "bayesat/cli/run.hpp"
#include "bayesat/questions/infer.hpp"
#include "bayesat/questions/pieces.hpp"

namespace bayesat {
namespace {

/// Of two runs at least, since the first pays for fresh memory.
template <class Work>
double best_seconds(double within, Work work) {
  const Budget clock;
  double best = 1e9;
  double now = 0;
  for (int runs = 0; now < within || runs < 2; ++runs) {
    const double start = clock.elapsed_seconds();
    work();
    now = clock.elapsed_seconds();
    best = std::min(best, now - start);
  }
  return best;
}

cli::Arguments arguments_for(const cli::Command& command, std::span<const std::string> words) {
  std::vector<cli::Option> options = command.options;
  options.insert(options.end(), cli::common_options().begin(), cli::common_options().end());
  options.push_back({"pieces", "N"});
  return cli::Arguments::parse(words, options);
}

void count_in_pieces(cli::Call& call) {
  const questions::Job job = cli::load_formula(call).problem;
  const auto pieces = questions::split(job, {}, {call.arguments().whole("pieces").value()});
  std::vector<questions::Sums> sums(pieces.size());
  std::ranges::transform(pieces, sums.begin(), [&](const auto& piece) { return solve_piece(job, piece); });
  questions::join(job, pieces, sums);
}

double time_command(const std::string& way, const cli::Command& command, std::vector<std::string> words) {
  std::vector<cli::Arguments> calls;
  if (way == "each") {
    for (const auto& file : std::filesystem::directory_iterator(words[0])) {
      words[0] = file.path();
      calls.push_back(arguments_for(command, words));
    }
  } else {
    calls.push_back(arguments_for(command, words));
  }
  std::ostringstream unseen;
  cli::Console console({unseen, unseen});
  cli::Call loading(calls.at(0), console);
  const std::unique_ptr<cli::Model> model = way == "loaded" ? cli::load_model(loading) : nullptr;
  return best_seconds(0.05, [&] {
    for (const cli::Arguments& arguments : calls) {
      cli::Call call(arguments, console);
      if (model) call.lend(call.operand(), *model);
      if (way == "pieces") return count_in_pieces(call);
      command.run(call);
    }
  });
}

double time_query(std::span<const std::string> words) {
  const NetworkFile file = read_network(read_input(words[1]));
  const Question question{{{Vertex{0}, State{0}}}, {{{Vertex{file.network.size() - 1}, State{1}}}}};
  const Budget budget;
  return best_seconds(0.2, [&] { questions::infer(file.network, question, {}, budget); });
}

}  // namespace
}  // namespace bayesat

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() < 2 || (words[0] == "query") != (words.size() == 2))
    throw bayesat::InputError("see bench/breadth.cpp for the usage");
  fmt::print("{}\n", words[0] == "query"
                         ? bayesat::time_query(words)
                         : bayesat::time_command(words[0], bayesat::cli::find_command(words[1]),
                                                 {words.begin() + 2, words.end()}));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
