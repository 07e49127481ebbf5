#include "bayesat/teaching/explain/explanation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bayesat/teaching/escape.hpp"

namespace bayesat::teaching {
namespace {

std::size_t characters(const std::string& text) {
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; }));
}

/// Breaks a long line at blanks. Its later parts are indented further than its first.
void add_wrapped(std::vector<std::string>& lines, std::string line) {
  constexpr std::size_t width = 104;
  const std::size_t indent = std::min(line.find_first_not_of(' '), width / 2) + 2;
  while (characters(line) > width) {
    const std::size_t blank = line.rfind(' ', width);
    if (blank == std::string::npos || blank <= indent) break;
    lines.push_back(line.substr(0, blank));
    line.replace(0, blank + 1, indent, ' ');
  }
  lines.push_back(std::move(line));
}

std::vector<std::string> lines_of(const Section& section) {
  std::vector<std::string> lines;
  for (const Remark& remark : section.remarks) {
    lines.push_back(remark.text);
    std::vector<std::size_t> widths(remark.table.empty() ? 0 : remark.table.front().size());
    for (const auto& row : remark.table) {
      for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], characters(row[i]));
    }
    for (const auto& row : remark.table) {
      std::string& line = lines.emplace_back("    ");
      for (std::size_t i = 0; i < row.size(); ++i)
        line.append(row[i]).append(i + 1 < row.size() ? widths[i] + 2 - characters(row[i]) : 0, ' ');
    }
  }
  return lines;
}

std::string table_html(const Remark& remark) {
  std::string html;
  for (const auto& row : remark.table) {
    const std::string_view tag = html.empty() ? "th" : "td";
    html += "<tr>";
    for (const std::string& cell : row) html += fmt::format("<{0}>{1}</{0}>", tag, escape_xml(cell));
    html += "</tr>";
  }
  return html.empty() ? html : "<table>" + html + "</table>\n";
}

}  // namespace

void append(Explanation& explanation, Explanation more) {
  std::ranges::move(more, std::back_inserter(explanation));
}

std::string to_text(const Explanation& explanation, std::string_view line_start) {
  std::string text;
  for (std::size_t i = 0; i < explanation.size(); ++i) {
    text += fmt::format("{}{}. {}\n", line_start, i + 1, explanation[i].title);
    std::vector<std::string> lines;
    for (const std::string& line : lines_of(explanation[i])) add_wrapped(lines, line);
    for (const std::string& line : lines) text += fmt::format("{}   {}\n", line_start, line);
    if (line_start.empty()) text += "\n";
  }
  return text;
}

Json to_json(const Explanation& explanation) {
  Json::Array sections;
  for (const Section& section : explanation) {
    const std::vector<std::string> lines = lines_of(section);
    sections.emplace_back(
        Json::Object{{"title", section.title}, {"lines", Json::Array(lines.begin(), lines.end())}});
  }
  return sections;
}

std::string to_html(const Explanation& explanation) {
  std::string html = "<ol>\n";
  for (const Section& section : explanation) {
    html += fmt::format("<li><h3>{}</h3>\n", escape_xml(section.title));
    for (const Remark& remark : section.remarks)
      html += fmt::format("<p>{}</p>\n{}", escape_xml(remark.text), table_html(remark));
    html += "</li>\n";
  }
  return html + "</ol>\n";
}

}  // namespace bayesat::teaching
