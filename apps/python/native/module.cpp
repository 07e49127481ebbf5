#include <nanobind/stl/string.h>

#include "bayesat/cli/process.hpp"
#include "bayesat/commands/command.hpp"
#include "calls.hpp"
#include "formulas.hpp"
#include "gmp_memory.hpp"
#include "jobs.hpp"
#include "models.hpp"

namespace bayesat::python {
namespace {

nb::object run_command(const std::string& name, const nb::tuple& operands, const nb::dict& options) {
  return run_call(commands::find_command(name), operands, options);
}

/// For each command, its description and each keyword's help.
nb::dict describe_commands() {
  const commands::Arguments keywords(commands::Caller::program);
  nb::dict described;
  for (const commands::Command& command : commands::all_commands()) {
    nb::dict options;
    for (const auto* list : {&command.options, &commands::common_options()}) {
      for (const commands::Option& option : *list)
        options[to_text(keywords.spelling(option.name))] = to_text(keywords.respelled(option.help));
    }
    described[to_text(command.name)] =
        nb::make_tuple(to_text(command.summary), to_text(command.description), options);
  }
  return described;
}

void bind(nb::module_& module) {
  // Models that the interpreter still holds at its exit are no leak.
  nb::set_leak_warnings(false);
  make_gmp_throw();
  translate_errors();
  bind_models(module);
  bind_formulas(module);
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
