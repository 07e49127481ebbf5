// An explanation is a list of titled steps. The solvers report what they did as data; the files of this
// folder put that into the lecture's words, and compute nothing again.
#pragma once

#include <string>
#include <vector>

#include "bayesat/formats/json.hpp"

namespace bayesat::teaching {

/// A sentence or an equation, and perhaps a table that belongs to it.
struct Remark {
  std::string text;
  std::vector<std::vector<std::string>> table;  ///< The first row is the heading.
};

struct Section {
  std::string title;
  std::vector<Remark> remarks;

  void say(std::string text) { remarks.push_back({std::move(text)}); }
};

using Explanation = std::vector<Section>;

void append(Explanation& explanation, Explanation more);

/// Numbered, for a terminal, with an empty line after each step unless lines have a start.
std::string to_text(const Explanation& explanation, std::string_view line_start = {});
/// A list of objects with `title` and `lines`.
Json to_json(const Explanation& explanation);
/// An `<ol>` element.
std::string to_html(const Explanation& explanation);

}  // namespace bayesat::teaching
