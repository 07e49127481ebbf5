#include "bayesat/teaching/draw/render.hpp"

#include <fmt/core.h>

#include "bayesat/formats/files/text.hpp"
#include "bayesat/teaching/draw/dot.hpp"
#include "bayesat/teaching/draw/graphviz.hpp"

namespace bayesat::teaching {

const std::vector<std::string>& picture_format_names() {
  static const std::vector<std::string> names{"dot", "svg", "png", "pdf", "tikz", "tex"};
  return names;
}

PictureFormat picture_format_of(const std::string& path) {
  const std::string extension = path.substr(std::min(path.rfind('.'), path.size()));
  if (path == "-" || extension == ".gv") return PictureFormat::dot;
  for (std::size_t i = 0; i < picture_format_names().size(); ++i) {
    if (equal_ignoring_case(extension, "." + picture_format_names()[i])) return static_cast<PictureFormat>(i);
  }
  throw InputError({path}, "a picture's name ends in .svg, .png, .pdf, .dot, .tikz or .tex");
}

std::string render(const Diagram& diagram, PictureFormat format, const Budget& budget) {
  using enum PictureFormat;
  if (format == dot) return to_dot(diagram);
  const std::size_t parts = diagram.boxes.size() + diagram.arrows.size();
  if (parts > max_drawn_parts) {
    throw Stopped(StopReason::declined, fmt::format("a picture may have {} vertices and edges together, and "
                                                    "this has {}; a .dot file may have any number",
                                                    max_drawn_parts, parts));
  }
  if (format == png || format == pdf) return run_dot(to_dot(diagram), format == png ? "png" : "pdf", budget);
  Picture picture = paint(diagram, graphviz_layout(diagram, budget));
  if (format == svg) {
    // A file may be shown on a dark page.
    const Outline paper{
        {picture.width / 2, picture.height / 2}, picture.width, picture.height, 0, 0xffffff, 0xffffff, 0};
    picture.shapes.insert(picture.shapes.begin(), paper);
    return to_svg(picture);
  }
  return format == tikz ? to_tikz(picture) : to_latex_document(picture);
}

}  // namespace bayesat::teaching
