#include "bayesat/commands/formulas/count_options.hpp"

#include "bayesat/commands/formulas/formula_certificate.hpp"
#include "bayesat/engines/options.hpp"

namespace bayesat::commands {

Option without_option() {
  static const std::string help = [] {
    std::string text = "Turn off these techniques, which changes the time but never the answer:";
    for (const std::string& name : questions::techniques()) text.append(" ").append(name).append(",");
    text.pop_back();
    return text;
  }();
  return {.name = "without", .value = "A,B", .help = help, .repeats = true};
}

questions::Techniques read_without(const Arguments& arguments) {
  questions::Techniques names = arguments.names("without");
  engines::options_without(names);  // Refuses a misspelt name before any file is read.
  return names;
}

questions::CountOptions read_count_options(const Arguments& arguments) {
  return {questions::count_engine_named(arguments.text("engine").value_or("auto")), read_without(arguments),
          wants_formula_certificate(arguments)};
}

}  // namespace bayesat::commands
