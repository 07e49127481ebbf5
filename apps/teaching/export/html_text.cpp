#include "bayesat/teaching/export/html_text.hpp"

#include "bayesat/teaching/draw/layers.hpp"
#include "bayesat/teaching/escape.hpp"

namespace bayesat::teaching {
namespace {

std::string_view element_for(Span::Style style) {
  switch (style) {
    case Span::Style::typed:
      return "code";
    case Span::Style::variable:
      return "var";
    case Span::Style::subscript:
      return "sub";
    case Span::Style::superscript:
      return "sup";
    default:
      return "";
  }
}

void append(std::string& html, const Span& span) {
  const std::string_view element = element_for(span.style);
  if (!element.empty()) html.append("<").append(element).append(">");
  html += escape_xml(span.text);
  if (!element.empty()) html.append("</").append(element).append(">");
}

std::string row_of(const std::vector<std::string>& cells, std::string_view element) {
  std::string html = "<tr>";
  for (const std::string& cell : cells) {
    html.append("<")
        .append(element)
        .append(">")
        .append(html_text(cell))
        .append("</")
        .append(element)
        .append(">");
  }
  return html + "</tr>";
}

std::string html_block(const Paragraph& paragraph) {
  return "<p>" + html_text(paragraph.text) + "</p>";
}

std::string html_block(const Display& display) {
  return R"(<p class="formula text-center">)" + html_text(display.text) + "</p>";
}

/// Here and above, the classes are those that Moodle's themes style.
std::string html_block(const Grid& grid) {
  std::string html = R"(<table class="table table-sm w-auto">)" + row_of(grid.header, "th");
  for (const auto& row : grid.rows) html += row_of(row, "td");
  return html + "</table>";
}

std::string html_block(const Figure& figure) {
  return to_svg(lay_out(figure.diagram));
}

}  // namespace

std::string html_text(std::string_view marked_up) {
  std::string html;
  for (const Span& span : spans(marked_up)) {
    if (span.style != Span::Style::math) {
      append(html, span);
      continue;
    }
    html += R"(<span class="math">)";
    for (const Span& part : math_parts(span.text)) append(html, part);
    html += "</span>";
  }
  return html;
}

std::string html_text(const Document& document) {
  const auto render = [](const Block& block) {
    return std::visit([](const auto& each) { return html_block(each); }, block);
  };
  return rendered(document, render,
                  {R"(<div class="beside">)", R"(<div class="grids">)", "\n", "</div>", "</div>"});
}

}  // namespace bayesat::teaching
