// Writes the manual page and the shell's completion from the command table, so that neither can fall behind.
#include <fmt/core.h>

#include <cstdio>

#include "bayesat/cli/help.hpp"
#include "bayesat/formats/output.hpp"

namespace bayesat::cli {
namespace {

/// Text for roff, where a dot or an apostrophe that starts a line would be a request.
std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text) {
    escaped += letter == '\\'   ? "\\e"
               : letter == '-'  ? "\\-"
               : letter == '\'' ? "\\(aq"
               : letter == '\n' ? "\n\\&"
                                : std::string(1, letter);
  }
  return escaped;
}

void describe_options(Output& page, const std::vector<Option>& options) {
  for (const Option& option : options) {
    const std::string letter = option.letter != 0 ? fmt::format("-{}, ", option.letter) : "";
    page << ".TP\n\\fB" << roff(fmt::format("{}--{}", letter, option.name)) << "\\fR \\fI"
         << roff(option.value) << "\\fR\n"
         << roff(option.help) << '\n';
  }
}

void write_manual(Output& page) {
  page << ".TH BAYESAT 1 \"\" \"bayesat " BAYESAT_VERSION
          "\"\n"
          ".SH NAME\nbayesat \\- exact answers on formulas and Bayesian networks\n"
          ".SH SYNOPSIS\n.B bayesat\n.I COMMAND FILE\n.RI [ OPTIONS ]\n"
          ".SH DESCRIPTION\n"
       << roff(files_and_exit_codes) << "\n.SH OPTIONS OF EVERY COMMAND\n";
  describe_options(page, shared_options());
  page << ".SH COMMANDS\n";
  for (const Command& command : all_commands()) {
    page << ".SS " << roff(fmt::format("{} {}", command.name, command.operands)) << '\n'
         << roff(command.description) << '\n';
    describe_options(page, command.options);
    page << ".PP\n.EX\n";
    for (const std::string_view example : command.examples)
      page << roff(fmt::format("bayesat {} {}", command.name, example)) << '\n';
    page << ".EE\n";
  }
}

void list_options(Output& script, const std::vector<Option>& options) {
  for (const Option& option : options) script << " --" << option.name;
}

/// Whatever is neither a command nor an option is left to the shell, which offers files.
void write_completion(Output& script) {
  script << "_bayesat() {\n  local words\n  if ((COMP_CWORD == 1)); then\n    words='--help --version";
  for (const Command& command : all_commands()) script << ' ' << command.name;
  script << "'\n  elif [[ $2 == -* ]]; then\n    case ${COMP_WORDS[1]} in\n";
  for (const Command& command : all_commands()) {
    script << "      " << command.name << ") words='";
    list_options(script, command.options);
    list_options(script, shared_options());
    script << "' ;;\n";
  }
  script << "    esac\n  fi\n  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\n"
            "complete -o default -F _bayesat bayesat\n";
}

}  // namespace
}  // namespace bayesat::cli

int main(int argc, char** argv) try {
  if (argc != 3) throw bayesat::InputError("usage: manual PAGE COMPLETION");
  bayesat::write_file(argv[1], bayesat::cli::write_manual);
  bayesat::write_file(argv[2], bayesat::cli::write_completion);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
