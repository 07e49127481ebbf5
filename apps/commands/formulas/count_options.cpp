#include "bayesat/commands/formulas/count_options.hpp"

namespace bayesat::commands {

Option without_option() {
  static const std::string help = [] {
    std::string text = "Turn off techniques of the search, which never changes a count:";
    for (const auto& technique : search::techniques()) text.append(" ").append(technique.name).append(",");
    text.pop_back();
    return text;
  }();
  return {.name = "without", .value = "A,B", .help = help, .repeats = true};
}

questions::CountOptions read_count_options(const Arguments& arguments) {
  questions::CountOptions options;
  if (const auto engine = arguments.text("engine")) options.engine = questions::count_engine_named(*engine);
  for (const std::string& name : arguments.names("without"))
    options.search.disable(search::technique_named(name));
  return options;
}

}  // namespace bayesat::commands
