#include "bayesat/cli/model.hpp"

#include "bayesat/cli/formula_input.hpp"
#include "bayesat/cli/program_input.hpp"

namespace bayesat::cli {
namespace {

std::unique_ptr<Model> parse_model(Call& call) {
  const Input input = model_input(call);
  if (is_story(input)) return std::make_unique<Model>(input.text);
  const FileKind kind = model_kind(call, input);
  if (kind == FileKind::expression) {
    auto model = std::make_unique<Model>(FormulaFile(read_expression(input, call.budget())));
    model->text = input.content();
    return model;
  }
  if (is_network(kind)) return std::make_unique<Model>(read_network(input, call.budget()), kind);
  const DimacsOptions options{call.arguments().has(ignore_header_option.name)};
  return std::make_unique<Model>(FormulaFile(read_dimacs(input, options, call.budget())));
}

}  // namespace

std::unique_ptr<Model> load_model(Call& call) {
  std::unique_ptr<Model> model = parse_model(call);
  if (model->formula) call.warn(model->formula->warnings);
  if (model->network) call.warn(model->network->warnings);
  return model;
}

}  // namespace bayesat::cli
