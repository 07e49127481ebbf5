#include <nanobind/stl/string.h>

#include "bayesat/cli/process.hpp"
#include "bayesat/cli/run.hpp"
#include "calls.hpp"
#include "jobs.hpp"
#include "models.hpp"
#include "request.hpp"

namespace bayesat::python {
namespace {

nb::object run_command(const std::string& name, const nb::tuple& operands, const nb::dict& options) {
  const cli::Command& command = cli::find_command(name);
  return run_call(command, operands, options, command.run);
}

/// For each command, its description and each keyword's help.
nb::dict describe_commands() {
  nb::dict described;
  for (const cli::Command& command : cli::commands()) {
    nb::dict options;
    for (const auto* list : {&command.options, &cli::common_options()}) {
      for (const cli::Option& option : *list) options[to_text(keyword_of(option))] = to_text(option.help);
    }
    described[to_text(command.name)] =
        nb::make_tuple(to_text(command.summary), to_text(command.description), options);
  }
  return described;
}

void bind(nb::module_& module) {
  // Models that the interpreter still holds at its exit are no leak.
  nb::set_leak_warnings(false);
  translate_errors();
  bind_models(module);
  bind_jobs(module);
  module.attr("version") = BAYESAT_VERSION;
  module.def("run", run_command);
  module.def("commands", describe_commands);
  module.def("main", [](const nb::list& words) {
    std::vector<std::string> typed;
    for (const nb::handle word : words) typed.push_back(spelled(word));
    cli::run_process(typed);
  });
}

}  // namespace
}  // namespace bayesat::python

NB_MODULE(_native, module) {
  bayesat::python::bind(module);
}
