// The lines of a DIMACS file that say what to count. Most of them are written as comments, so that SAT
// solvers pass over them, and every family of counters has its own. They may stand anywhere, and the type
// line overrules the others, so they are only collected while the file is read, and given a meaning at its
// end.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "bayesat/formats/dimacs.hpp"

namespace bayesat {

enum class Directive {
  type,           ///< `c t pmc`
  show,           ///< `c p show`, `c ind`, `vp`
  optional_show,  ///< Arjun's `c p optshow`: variables that the shown ones define.
  hidden,         ///< Arjun's `c p exist`: all the other variables.
  weight,         ///< `c p weight`
  weight_list,    ///< miniC2D's `c weights`
  w_line,         ///< `w`, of Cachet or of the 2020 competition.
  multiply,       ///< Arjun's `c MUST MULTIPLY BY`
  shift,          ///< GPMC's `c MUST SHIFT BY`
  redundant,      ///< Arjun's `c red`: a clause that follows from the others.
  maximise,       ///< d4's `c max`
  unknown,        ///< Shaped like a directive, but none that we know.
  prose,
};

struct DirectiveLine {
  Directive kind;
  std::string_view rest;  ///< After the keywords. For `unknown`, the whole comment.
};

/// `comment` is what follows the `c`.
DirectiveLine classify_comment(std::string_view comment);

struct DimacsDirectives {
  /// For each kind, the rest of each line, inside the input's text.
  std::array<std::vector<std::string_view>, static_cast<std::size_t>(Directive::prose)> lines;
  bool weighted_header = false;    ///< `p wcnf`, under which `w` lines weigh literals.
  bool may_add_variables = false;  ///< For a formula whose header is lost.

  void add(DirectiveLine line) { lines[static_cast<std::size_t>(line.kind)].push_back(line.rest); }
  const std::vector<std::string_view>& operator[](Directive kind) const {
    return lines[static_cast<std::size_t>(kind)];
  }

  /// Gives the problem its weights and projection, unless it has them already, and its factor.
  void apply(const Input& input, StatedProblem& stated, Warnings& warnings, const Budget& budget) const;
};

/// Throws InputError unless the word is a literal of one of the first `variables` variables.
Literal parse_literal(const Input& input, std::string_view word, std::uint32_t variables);

}  // namespace bayesat
