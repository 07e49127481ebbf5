// The C++ contestant of bench/breadth.py. It prints the best wall time of one call, in seconds.
//
//   bench_breadth loaded|plain COMMAND WORD...   a command's function, on its first operand loaded or not
//   bench_breadth each COMMAND FOLDER WORD...    the same, on each file of a folder in turn
//   bench_breadth pieces count FILE --pieces=N   a count split, solved piece by piece, and joined
//   bench_breadth query NETWORK                  the library's bare query on the first vertex, given the last
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "bayesat/cli/help.hpp"
#include "bayesat/cli/run.hpp"
#include "bayesat/cluster/cubes.hpp"
#include "bayesat/commands/formulas/formula_input.hpp"
#include "bayesat/commands/model.hpp"
#include "bayesat/questions/infer.hpp"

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
  options.insert(options.end(), cli::shared_options().begin(), cli::shared_options().end());
  options.push_back({"pieces", "N"});
  return cli::parse_arguments(words, options);
}

cli::Report count_in_pieces(cli::Call& call) {
  const cluster::Job job = cli::load_formula(call).problem;
  const auto pieces = cluster::split(job, {}, {call.arguments().whole("pieces").value()});
  std::vector<cluster::Sums> sums(pieces.size());
  std::ranges::transform(pieces, sums.begin(), [&](const auto& piece) { return solve_cube(job, piece); });
  cluster::join(job, pieces, sums);
  return {};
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
  cli::Call loading(command, calls.at(0));
  const std::shared_ptr<cli::Model> model = way == "loaded" ? load_model(loading) : nullptr;
  if (model) {
    const std::vector<cli::Argument> operands = calls[0].operands();
    calls[0] = arguments_for(command, std::span(words).subspan(operands.size()));
    for (std::size_t i = 0; i < operands.size(); ++i)
      calls[0].add_operand(words[i] == words[0] ? cli::Argument{{}, model.get()} : operands[i]);
  }
  return best_seconds(0.05, [&] {
    for (const cli::Arguments& arguments : calls) {
      cli::Call call(command, arguments, {[](std::string_view) {}, [](const cli::Entry&) {}});
      const cli::Report report = call.run(way == "pieces" ? count_in_pieces : command.run);
      if (report.exit == cli::Exit::bad_input || report.exit == cli::Exit::stopped)
        throw InputError(report.complaint);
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
