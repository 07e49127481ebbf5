// DIMACS CNF, with the Model Counting Competition's weights and projections and Cachet's weights.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bayesat/formats/input.hpp"
#include "bayesat/formats/output.hpp"
#include "bayesat/formats/property.hpp"
#include "bayesat/formula/counting_problem.hpp"

namespace bayesat {

struct DimacsOptions {
  /// Reads the clauses that are there, however many the header declares.
  bool ignore_header = false;
};

struct DimacsFile {
  CountingProblem problem;
  Properties properties;  ///< From `c bayesat v1 KEY WORD...` lines.
  Warnings warnings;
};

/// Throws InputError, also for a network's file.
DimacsFile read_dimacs(const Input& input, const DimacsOptions& options = {},
                       const Budget& budget = Budget());

/// What goes before the header.
struct DimacsPreamble {
  std::vector<std::string> comments;  ///< Any text: it never reads back as anything but comments.
  Properties properties;
};

void write_dimacs(Output& output, const Formula& formula, const DimacsPreamble& preamble = {});
void write_dimacs(Output& output, const CountingProblem& problem, const DimacsPreamble& preamble = {});

/// "mc", "wmc", "pmc" or "pwmc".
std::string_view competition_type(const CountingProblem& problem);

/// What a question about the plain formula leaves out: "weights", "projection" or "weights and projection".
std::optional<std::string_view> beyond_plain(const CountingProblem& problem);

}  // namespace bayesat
