#include "bayesat/cli/process.hpp"

int main(int argc, char** argv) {
  bayesat::cli::run_process(std::vector<std::string>(argv + 1, argv + argc));
}
