// Numbers as spreadsheets spell them. Some countries write 1,200.5 and others 1.200,5, so a lone `1.200` has
// two readings, and only its neighbours can tell which is meant.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace bayesat {

/// The cell's number with a decimal point and without marks between thousands, if it is a number when
/// `decimal_mark`, a point or a comma, starts the fraction.
std::optional<std::string> plain_number(std::string_view cell, char decimal_mark);

/// The decimal marks that some cells prove, by being numbers under one and not under the other.
struct DecimalMarks {
  bool point = false;
  bool comma = false;

  void note(std::string_view cell);
  /// The one that is proved, if just one is.
  std::optional<char> only() const;
};

}  // namespace bayesat
