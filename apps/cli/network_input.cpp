#include "bayesat/cli/network_input.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "bayesat/cli/model.hpp"
#include "bayesat/cli/name_lists.hpp"
#include "bayesat/network/names.hpp"
#include "bayesat/number/decimal.hpp"

namespace bayesat::cli {
namespace {

Findings read_findings(const Arguments& arguments, const Option& option, const Names& names) {
  Findings findings;
  for (const std::string& list : arguments.all(option.name)) {
    for (const auto& [vertex, state] : split_pairs(list)) findings.push_back(names.finding(vertex, state));
  }
  return findings;
}

Likelihood read_likelihood(const Network& network, Vertex vertex, std::string_view weights) {
  const Node& node = network[vertex];
  Likelihood likelihood{vertex, {}};
  try {
    for (std::size_t start = 0; start <= weights.size();) {
      const std::size_t end = std::min(weights.find(':', start), weights.size());
      likelihood.weights.push_back(parse_rational(weights.substr(start, end - start)));
      if (likelihood.weights.back() < 0) throw InputError("a weight is negative");
      start = end + 1;
    }
    if (likelihood.weights.size() == node.state_count()) return likelihood;
    throw InputError(fmt::format("{} for {}", counted(likelihood.weights.size(), "weight"),
                                 counted(node.state_count(), "state")));
  } catch (const InputError& error) {
    throw InputError(fmt::format("--likelihood of '{}': {}", node.name, error.what()));
  }
}

std::vector<Vertex> read_over(const Arguments& arguments, const Names& names) {
  std::vector<Vertex> over;
  for (const std::string& list : arguments.all(over_option.name)) {
    for (const std::string& name : split_names(list)) over.push_back(names.vertex(name));
  }
  std::ranges::sort(over);
  over.erase(std::unique(over.begin(), over.end()), over.end());
  return over;
}

/// A lent network brings its index.
const Names& names_in(Call& call, const NetworkFile& file) {
  const Model* model = call.arguments().operands().empty() ? nullptr : call.lent(call.operand());
  const bool is_lent = model != nullptr && model->network && &*model->network == &file;
  return is_lent ? *model->names : call.keep(Names(file.network));
}

Question typed_question(Call& call, const NetworkFile& file) {
  const Arguments& arguments = call.arguments();
  const Names& names = names_in(call, file);
  Question question{read_findings(arguments, query_option, names),
                    {read_findings(arguments, evidence_option, names)}};
  if (arguments.has(query_option.name) && question.query.empty()) throw InputError("--query is empty");
  if (const auto path = arguments.text(evidence_file_option.name)) {
    const Findings more = read_uai_evidence(call.read(*path), file);
    question.evidence.findings.insert(question.evidence.findings.end(), more.begin(), more.end());
  }
  for (const std::string& list : arguments.all(likelihood_option.name)) {
    for (const auto& [name, weights] : split_pairs(list)) {
      question.evidence.likelihoods.push_back(read_likelihood(file.network, names.vertex(name), weights));
    }
  }
  if (arguments.has(over_option.name)) question.over = read_over(arguments, names);
  return question;
}

}  // namespace

std::vector<Option> with_question_options(std::vector<Option> more) {
  more.insert(more.begin(), {query_option, evidence_option, evidence_file_option, likelihood_option,
                             threshold_option, or_equal_option});
  return more;
}

const NetworkFile& load_network(Call& call, const Input& input) {
  if (const Model* model = call.lent(input.name); model != nullptr && model->kind) {
    if (!model->network) throw InputError("this is a formula, and a network is needed");
    return *model->network;
  }
  const NetworkFile& file = call.keep(read_network(input, call.budget()));
  call.warn(file.warnings);
  return file;
}

const NetworkFile& load_network(Call& call) {
  call.budget().report("reading");
  return load_network(call, call.read(call.operand()));
}

bool types_a_question(const Arguments& arguments) {
  constexpr std::array naming{query_option, evidence_option, evidence_file_option, likelihood_option,
                              over_option};
  return std::ranges::any_of(naming, [&](const Option& option) { return arguments.has(option.name); });
}

Question read_question(Call& call, const NetworkFile& file) {
  const Arguments& arguments = call.arguments();
  Question question =
      types_a_question(arguments) ? typed_question(call, file) : file.question.value_or(Question());
  if (const auto threshold = arguments.probability(threshold_option.name)) question.threshold = {*threshold};
  if (!question.threshold) arguments.need(or_equal_option.name, threshold_option.name);
  if (arguments.has(or_equal_option.name)) question.threshold->or_equal = true;
  return question;
}

Evidence complete_evidence(Evidence evidence, const NetworkFile& file) {
  if (file.undirected) {
    const Findings& always = file.undirected->findings;
    evidence.findings.insert(evidence.findings.end(), always.begin(), always.end());
  }
  return evidence;
}

}  // namespace bayesat::cli
