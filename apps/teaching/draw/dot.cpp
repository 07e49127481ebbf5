#include "bayesat/teaching/draw/dot.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "bayesat/teaching/escape.hpp"
#include "bayesat/teaching/notation.hpp"

namespace bayesat::teaching {
namespace {

/// Past this many boxes, Graphviz is told to stop polishing early.
constexpr std::size_t many_boxes = 300;

/// Graphviz expands \N and its like in these labels too, and refuses an element without text.
std::string label_html(std::string_view text) {
  std::string escaped;
  for (const char letter : escape_xml(text)) escaped.append(letter == '\\' ? 2 : 1, letter);
  return escaped.empty() ? " " : escaped;
}

std::string small(std::string_view text) {
  return fmt::format(R"(<font point-size="11">{}</font>)", label_html(text));
}

std::string bar_cell(double share) {
  const auto part = [](long width, Colour colour) {
    return width == 0 ? ""
                      : fmt::format(R"(<td width="{}" height="9" fixedsize="true" bgcolor="#{:06x}"></td>)",
                                    width, colour);
  };
  const long filled = std::lround(share * bar_length);
  return fmt::format(R"(<td><table border="0" cellspacing="0" cellpadding="0"><tr>{}{}</tr></table></td>)",
                     part(filled, bar_colour), part(std::lround(bar_length) - filled, 0xe3e7ee));
}

std::string table_label(const Box& box) {
  const std::size_t columns = box.rows.front().cells.size() + (box.rows.front().bar ? 1 : 0);
  std::string label = fmt::format(
      R"(<table border="0" cellspacing="0" cellpadding="3" color="#c5ccd6"><tr><td colspan="{}"><b>{}</b></td></tr><hr/>)",
      columns, label_html(box.title));
  for (const Row& row : box.rows) {
    label += "<tr>";
    for (std::size_t i = 0; i < row.cells.size(); ++i)
      label +=
          fmt::format("{}<td>{}</td>", i > 0 && i == box.key_columns ? "<vr/>" : "", small(row.cells[i]));
    label += (row.bar ? bar_cell(*row.bar) : "") + (row.heading ? "</tr><hr/>" : "</tr>");
  }
  return label + "</table>";
}

std::string pen(const Style& style) {
  return fmt::format(R"(color="#{:06x}", penwidth={:.1f})", style.stroke, style.thickness);
}

std::string full_box(const Box& box) {
  const Style style = style_of(box.tone);
  std::string label = '"' + escape_dot(box.title) + '"';
  if (!box.note.empty()) label = fmt::format("<{}<br/>{}>", label_html(box.title), small(box.note));
  if (!box.rows.empty()) label = fmt::format("<{}>, margin=0.04", table_label(box));
  return fmt::format(R"(label={}, {}, fillcolor="#{:06x}", fontcolor="#{:06x}"{})", label, pen(style),
                     style.fill, style.text, style.dashed ? R"(, style="rounded,filled,dashed")" : "");
}

std::string full_arrow(const Arrow& arrow) {
  const Style style = style_of(arrow.tone);
  std::string label;
  for (const std::string& line : label_lines(arrow)) label += fmt::format(R"( {} \n)", escape_dot(line));
  return pen(style) + (style.dashed ? ", style=dashed" : "") +
         (label.empty() ? "" : ", label=\"" + label + '"');
}

std::string blank_box(const Box& box) {
  const Extent extent = extent_of(box);
  return fmt::format(R"(label="", fixedsize=true, width={:.3f}, height={:.3f})", extent.width / 72,
                     extent.height / 72);
}

/// As large as the label, but without blanks, so that it is one word of Graphviz's output.
std::string blank_arrow(const Arrow& arrow) {
  std::string label;
  for (const std::string& line : label_lines(arrow))
    label.append(static_cast<std::size_t>(text_width(line, 1) / text_width("n", 1)) + 3, 'n').append("\\n");
  return label.empty() ? label : "label=\"" + label + '"';
}

/// Unseen edges keep a short first layer in its order.
std::string same_rank(const std::vector<std::string>& members, bool first) {
  const bool ordered = first && members.size() > 1 && members.size() <= 16;
  return fmt::format("  {{ rank=same; {}{} }}\n", joined(members, ordered ? " -> " : "; "),
                     ordered ? " [style=invis]" : "");
}

std::string document(const Diagram& diagram, std::string_view settings, std::string (*box_text)(const Box&),
                     std::string (*arrow_text)(const Arrow&)) {
  std::string text = fmt::format(
      R"(digraph {{
  graph [fontname=Arial, fontsize=11, nodesep=0.35, ranksep=0.5, pad=0.1{}{}];
  node [shape=box, style="rounded,filled", fontname=Arial, fontsize=14, width=0.45, height=0.45];
  edge [fontname=Arial, fontsize=11, arrowsize=0.9];
)",
      diagram.boxes.size() > many_boxes ? ", nslimit=1, mclimit=0.3, splines=line" : "", settings);
  std::map<std::uint32_t, std::vector<std::string>> layers;
  for (std::size_t i = 0; i < diagram.boxes.size(); ++i) {
    text += fmt::format("  {} [{}];\n", i, box_text(diagram.boxes[i]));
    if (const auto layer = diagram.boxes[i].layer) layers[*layer].push_back(std::to_string(i));
  }
  for (const auto& [layer, members] : layers) text += same_rank(members, layer == 0);
  for (const Arrow& arrow : diagram.arrows)
    text += fmt::format("  {} -> {} [{}];\n", arrow.from, arrow.to, arrow_text(arrow));
  return text + "}\n";
}

}  // namespace

std::string to_dot(const Diagram& diagram) {
  const std::string caption =
      diagram.caption.empty() ? "" : fmt::format(R"(, label="\n{}")", escape_dot(diagram.caption));
  return document(diagram, caption, full_box, full_arrow);
}

std::string to_blank_dot(const Diagram& diagram) {
  return document(diagram, "", blank_box, blank_arrow);
}

}  // namespace bayesat::teaching
