// The lines of a DIMACS file that say what to count. They may stand anywhere, and the type line overrules the
// others, so they are only collected while the file is read, and given a meaning at its end.
#pragma once

#include <string_view>
#include <vector>

#include "bayesat/formats/dimacs.hpp"

namespace bayesat {

/// Each is the rest of a line, inside the input's text.
struct DimacsDirectives {
  std::vector<std::string_view> types;           ///< After `c t`.
  std::vector<std::string_view> weights;         ///< After `c p weight`.
  std::vector<std::string_view> shown;           ///< After `c p show` or `c ind`.
  std::vector<std::string_view> cachet_weights;  ///< After `w`.

  /// Keeps a comment's text if it is a directive.
  void add_comment(std::string_view comment);
  /// Gives the file, whose formula is complete, its weights and projection.
  void apply(const Input& input, DimacsFile& file, const Budget& budget) const;
};

}  // namespace bayesat
