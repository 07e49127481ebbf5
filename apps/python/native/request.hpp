#pragma once

#include <vector>

#include "bayesat/cli/command.hpp"
#include "values.hpp"

namespace bayesat::python {

/// Python's arguments, as the command line would have them.
class Request {
 public:
  /// Raises TypeError for a keyword that is no option of the command.
  Request(const cli::Command& command, const nb::tuple& operands, const nb::dict& options);

  cli::Arguments take_arguments() { return std::move(arguments_); }
  /// The request must outlive the call.
  void lend_models(cli::Call& call) const;

 private:
  /// A path or other word; or for a model, the name under which it is lent.
  std::string word_for(nb::handle value);
  void add_option(const cli::Option& option, nb::handle value);

  struct Loan {
    std::string name;
    nb::object model;
  };

  cli::Arguments arguments_;
  std::vector<Loan> loans_;
};

/// `time_limit` for `time-limit`, and `from_` for `from`, which Python reserves.
std::string keyword_of(const cli::Option& option);

}  // namespace bayesat::python
