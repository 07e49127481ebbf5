#include "process.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <cstdlib>

#include "bayesat/support/paths.hpp"

namespace bayesat::testing {

Outcome shell(const std::string& script) {
  const Scratch scratch;
  scratch.write("script", "bayesat='" BAYESAT_PROGRAM "'\nunruly='" BAYESAT_UNRULY "'\n" + script);
  const std::string command =
      fmt::format("cd '{}' && timeout -s KILL 60 bash script >.out 2>.err </dev/null", scratch.path(""));
  const int status = std::system(command.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), content_of(scratch.path(".out")),
          content_of(scratch.path(".err"))};
}

bool is_installed(const std::string& program) {
  if (shell("command -v " + program).exit == 0) return true;
  skip(program + " is not installed");
  return false;
}

}  // namespace bayesat::testing
