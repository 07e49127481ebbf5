// The table of commands, in the order that --help lists them.
#include "bayesat/cli/command.hpp"

namespace bayesat::cli {

Command convert_command();
Command count_command();
Command exercise_command();
Command infer_command();
Command info_command();
Command majsat_command();
Command map_command();
Command mpe_command();
Command run_command();
Command sat_command();
Command simplify_command();
Command reduce_command();
Command machine_command();
Command generate_command();
Command grade_command();
Command verify_command();
Command dsep_command();
Command blanket_command();
Command separators_command();
Command equivalent_command();
Command independent_command();
Command derive_command();
Command draw_command();

const std::vector<Command>& commands() {
  static const std::vector<Command> table{
      verify_command(),       //
      count_command(),        //
      sat_command(),          //
      majsat_command(),       //
      infer_command(),        //
      mpe_command(),          //
      map_command(),          //
      dsep_command(),         //
      blanket_command(),      //
      separators_command(),   //
      equivalent_command(),   //
      independent_command(),  //
      derive_command(),       //
      draw_command(),         //
      info_command(),         //
      reduce_command(),       //
      machine_command(),      //
      generate_command(),     //
      convert_command(),      //
      exercise_command(),     //
      grade_command(),        //
      run_command(),          //
      simplify_command(),     //
  };
  return table;
}

const std::vector<Option>& common_options() {
  static const std::vector<Option> options{
      {"json", "", "Print one JSON object instead of a report"},
      {"time-limit", "SECONDS", "Stop after this long, with exit code 3"},
      {"memory-limit", "SIZE", "Stay within this much memory, such as 500M (default: 3/4 of the machine's)"},
      {"threads", "N", "Use at most N threads (default: all cores); never changes an answer"},
      {"seed", "N", "Seed for whatever is drawn at random (default: 0); never changes an exact answer"},
      {"help", "", "Describe this command", 'h'},
  };
  return options;
}

}  // namespace bayesat::cli
