// Instances of the problems that `reduce` knows, on their way from and to files.
#pragma once

#include "bayesat/commands/call.hpp"
#include "bayesat/reductions/problem.hpp"

namespace bayesat::commands {

inline constexpr Option more_than_option{"more-than", "K", "For count-above: the number of models to exceed"};

/// The input with the question that the options ask, or else the file.
reductions::Instance read_instance(Call& call);
/// The same for a network that is the first operand.
reductions::NetworkInstance read_network_instance(Call& call);

/// Throws InputError for a network's question that has none.
void require_threshold(const Arguments& arguments, const reductions::Instance& instance);

/// Throws InputError if the extension is for the other kind of model.
void check_output_path(const std::string& path, bool is_network);
/// The instance is lent to the writer, and is as it was afterwards.
void write_instance(Call& call, const std::string& path, reductions::Instance& instance);

/// What reading its file would give.
std::shared_ptr<Model> as_model(reductions::Instance instance);

/// Such as "Is Pr(formula=true) > 1/2?"
std::string question_text(const reductions::Instance& instance);
std::optional<Integer> more_than_of(const reductions::Instance& instance);

}  // namespace bayesat::commands
