// Documents as pieces of HTML, for pages and for Moodle.
#pragma once

#include "bayesat/teaching/export/document.hpp"

namespace bayesat::teaching {

std::string html_text(std::string_view marked_up);
std::string html_text(const Document& document);

}  // namespace bayesat::teaching
