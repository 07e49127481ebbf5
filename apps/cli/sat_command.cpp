// `sat`, in the output lines of the SAT competition.
#include <fmt/core.h>

#include "bayesat/cli/command.hpp"
#include "bayesat/cli/formula_input.hpp"
#include "bayesat/cli/variable_input.hpp"
#include "bayesat/questions/sat.hpp"

namespace bayesat::cli {
namespace {

std::int64_t signed_literal(const Assignment& model, std::size_t variable) {
  const auto number = static_cast<std::int64_t>(variable) + 1;
  return model[variable] ? number : -number;
}

/// The competition allows 4,096 characters a line.
void append_value_lines(std::string& text, const Assignment& model) {
  constexpr std::size_t literals_a_line = 400;
  text += 'v';
  for (std::size_t variable = 0; variable < model.size(); ++variable) {
    if (variable > 0 && variable % literals_a_line == 0) text += "\nv";
    text.append(" ").append(std::to_string(signed_literal(model, variable)));
  }
  text += " 0\n";
}

/// A typed formula's model is spelled in its names too.
void append_model(std::string& text, const Assignment& model, const FormulaFile& file) {
  if (file.typed) text += "c " + spelled(literals_of(model), file.typed->vocabulary) + "\n";
  append_value_lines(text, model);
}

/// Without the gates, which the user's own variables fix.
Assignment own_part(Assignment model, const FormulaFile& file) {
  model.resize(file.inputs());
  return model;
}

Report sat_report(const Call& call, const FormulaFile& file, const std::optional<Assignment>& model) {
  if (!model) {
    return {"s UNSATISFIABLE\n", Json::Object{{"satisfiable", false}, {"model", nullptr}},
            Exit::unsatisfiable};
  }
  Report report{.text = "s SATISFIABLE\n", .exit = Exit::satisfiable};
  if (call.wants_json()) {
    report.json = Json::Object{{"satisfiable", true}, {"model", signed_literals(literals_of(*model))}};
    if (file.typed) report.json.add("assignment", named_values(literals_of(*model), file.typed->vocabulary));
  } else {
    append_model(report.text, *model, file);
  }
  return report;
}

/// Prints models as they come, and in batches once they come faster than anyone reads.
class ModelStream {
 public:
  ModelStream(Call& call, const FormulaFile& file) : call_(call), file_(file) {}

  void add(const Assignment& model) {
    if (listed_++ == 0) {
      open(model);
    } else if (call_.wants_json()) {
      pending_.append(", ").append(signed_literals(literals_of(model)).dump());
    } else {
      append_model(pending_, model, file_);
    }
    const double now = call_.budget().elapsed_seconds();
    if (listed_ > unbatched_models && pending_.size() < batch_bytes && now < printed_at_ + batch_seconds)
      return;
    call_.print(pending_);
    pending_.clear();
    printed_at_ = now;
  }

  /// For a stream that has had a model.
  Report close(bool complete) {
    call_.print(pending_);
    Report report = ending_;
    report.json.add("listed", listed_).add("complete", complete);
    report.text = fmt::format("c {}{}\n", counted(listed_, "model"), complete ? " in all" : " listed");
    return report;
  }

  bool is_open() const { return listed_ > 0; }

 private:
  static constexpr std::uint64_t unbatched_models = 1000;
  static constexpr std::size_t batch_bytes = 1 << 15;
  static constexpr double batch_seconds = 0.01;

  void open(const Assignment& first) {
    ending_ = sat_report(call_, file_, first);
    pending_ = call_.wants_json() ? "{\"models\": [" + ending_.json["model"].dump() : ending_.text;
    ending_.text.clear();
    ending_.json_opening = "], ";
    call_.if_stopped(ending_);
  }

  Call& call_;
  const FormulaFile& file_;
  Report ending_;
  std::string pending_;
  std::uint64_t listed_ = 0;
  double printed_at_ = 0;
};

Report list_models(Call& call, const FormulaFile& file, std::optional<std::uint64_t> limit) {
  ModelStream stream(call, file);
  try {
    const auto add = [&](const Assignment& model) { stream.add(own_part(model, file)); };
    const bool complete = questions::list_models(file.problem.formula, limit, add, call.budget()).complete;
    if (stream.is_open()) return stream.close(complete);
  } catch (const Stopped& stop) {
    if (!stream.is_open()) throw;
    return stopped(stream.close(false), stop);
  }
  Report none = sat_report(call, file, std::nullopt);
  none.json.add("models", Json::Array{}).add("listed", 0).add("complete", true);
  return none;
}

Report run_sat(Call& call) {
  const auto limit = call.arguments().whole("limit", 1);
  call.if_stopped({"s UNKNOWN\n", Json::Object{{"satisfiable", nullptr}, {"model", nullptr}}});
  const FormulaFile& file = load_formula(call);
  const Formula& formula = plain_formula(call, file);
  if (limit || call.arguments().has("all")) return list_models(call, file, limit);
  const std::optional<Assignment> model = questions::find_model(formula, call.budget());
  return sat_report(call, file, model ? std::optional(own_part(*model, file)) : std::nullopt);
}

}  // namespace

Command sat_command() {
  return {.name = "sat",
          .operands = "F.cnf",
          .summary = "Find a model of a formula, or list them all",
          .description =
              "Decides satisfiability with MiniSat, and prints the SAT competition's output lines. The exit "
              "code is 10 for satisfiable and 20 for unsatisfiable.",
          .options = {{"all", "", "List every model, as each is found"},
                      {"limit", "N", "List at most N models"},
                      formula_option,
                      ignore_header_option},
          .examples = {"instances/formulas/no.cnf", "instances/formulas/yes.cnf --all --limit 3"},
          .run = run_sat,
          .columns = {"satisfiable"}};
}

}  // namespace bayesat::cli
