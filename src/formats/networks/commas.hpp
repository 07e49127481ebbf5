// Names that hold commas, such as `(0,30]`, `$40,000` and `Yes, often`, in lists that commas divide.
#pragma once

#include <string_view>
#include <vector>

namespace bayesat {

/// Whether a comma after this text stands in brackets. `[0,5[` is a whole interval, so it opens none.
bool leaves_bracket_open(std::string_view text);

/// `pieces` view one text, which was cut at every comma. Joins those neighbours that are likeliest to be one
/// name, and says whether that leaves `count` names.
bool rejoin_at_commas(std::vector<std::string_view>& pieces, std::size_t count);

}  // namespace bayesat
