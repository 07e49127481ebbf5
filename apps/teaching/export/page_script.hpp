// Marking in a browser. The page gets each exercise's key and the vocabulary as data, and a script that holds
// the twins of the grammars in grade/.
#pragma once

#include <string>

#include "bayesat/formats/json.hpp"
#include "bayesat/teaching/grade/key.hpp"

namespace bayesat::teaching {

/// For the `data-key` attribute of an exercise's form.
Json page_key(const Key& key);

std::string page_script();

}  // namespace bayesat::teaching
