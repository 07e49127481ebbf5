// Marking in a browser. The page gets each exercise's known answers by their meaning, and the
// vocabulary, so its script need only find an answer's meaning and check derivations.
#pragma once

#include <string>

#include "bayesat/formats/json.hpp"
#include "bayesat/teaching/grade/key.hpp"

namespace bayesat::teaching {

/// For the `data-key` attribute of an exercise's form.
Json page_key(const Key& key);

std::string page_script();

}  // namespace bayesat::teaching
