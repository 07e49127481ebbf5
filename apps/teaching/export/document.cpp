#include "bayesat/teaching/export/document.hpp"

#include <algorithm>

#include "bayesat/formats/files/text.hpp"

namespace bayesat::teaching {
namespace {

constexpr std::pair<std::string_view, std::string_view> keyboard_signs[] = {
    {"->", "→"}, {"<-", "←"}, {"|", "∨"}, {"&", "∧"}, {"!", "¬"}, {"{}", "∅"}};

template <class Belongs>
std::string_view take_while(std::string_view& text, Belongs belongs) {
  const std::string_view run(text.begin(), std::ranges::find_if_not(text, belongs));
  text.remove_prefix(run.size());
  return run;
}

std::string plain_block(const Block& block) {
  if (const auto* paragraph = std::get_if<Paragraph>(&block)) return plain_text(paragraph->text);
  if (const auto* display = std::get_if<Display>(&block)) return plain_text("  " + display->text);
  if (const auto* figure = std::get_if<Figure>(&block)) return figure->in_words;
  const Grid& grid = std::get<Grid>(block);
  std::string text = "  " + joined(grid.header, "; ");
  for (const auto& row : grid.rows) text += "\n  " + joined(row, "; ");
  return plain_text(text);
}

}  // namespace

Figure figure_of(const Dag& graph, const independence::Triple& triple, const std::string& caption) {
  std::vector<std::string> edges;
  for (const Edge& edge : graph.edges()) edges.push_back(graph.name(edge.from) + " → " + graph.name(edge.to));
  std::ranges::sort(edges);
  Figure figure{graph_diagram(graph, triple),
                (caption.empty() ? "Edges" : caption) + ": " + joined(edges, ", ")};
  figure.diagram.description = figure.in_words;
  figure.diagram.caption = caption;
  return figure;
}

std::string rendered(const Document& document, std::string (*render)(const Block&), const RowMarkup& markup) {
  std::string text;
  auto next = document.begin();
  const auto take_all = [&]<class Wanted>(const Wanted&) {
    std::vector<std::string> run;
    while (next != document.end() && std::holds_alternative<Wanted>(*next)) run.push_back(render(*next++));
    return joined(run, markup.between);
  };
  while (next != document.end()) {
    const std::string figures = take_all(Figure()), grids = take_all(Grid());
    if (figures.empty() && grids.empty()) {
      text.append(render(*next++)).append("\n");
      continue;
    }
    text.append(markup.open).append(figures);
    if (figures.empty() || grids.empty()) {
      text.append(grids);
    } else {
      text.append(markup.open_grids).append(grids).append(markup.close_grids);
    }
    text.append(markup.close).append("\n");
  }
  return text;
}

std::vector<Span> spans(std::string_view marked_up) {
  std::vector<Span> result;
  while (!marked_up.empty()) {
    const char mark = marked_up.front();
    if (mark != '$' && mark != '`') {
      result.push_back(
          {Span::Style::prose, take_while(marked_up, [](char c) { return c != '$' && c != '`'; })});
      continue;
    }
    marked_up.remove_prefix(1);
    const std::string_view inside = take_while(marked_up, [&](char c) { return c != mark; });
    result.push_back({mark == '$' ? Span::Style::math : Span::Style::typed, inside});
    if (!marked_up.empty()) marked_up.remove_prefix(1);
  }
  return result;
}

std::vector<Span> math_parts(std::string_view math) {
  using Part = Span::Style;
  std::vector<Span> parts;
  while (!math.empty()) {
    if (is_letter(math.front())) {
      const std::string_view letters = take_while(math, is_letter), digits = take_while(math, is_digit);
      parts.push_back({letters.size() == 1 ? Part::variable : Part::word, letters});
      if (!digits.empty()) parts.push_back({Part::subscript, digits});
    } else if (math.front() == '^') {
      parts.push_back({Part::superscript, math.substr(1, 1)});
      math.remove_prefix(1 + parts.back().text.size());
    } else {
      parts.push_back({Part::signs, take_while(math, [](char c) { return !is_letter(c) && c != '^'; })});
    }
  }
  return parts;
}

std::string plain_text(std::string_view marked_up) {
  std::string text;
  for (const Span& span : spans(marked_up)) text += span.text;
  return text;
}

std::string plain_text(const Document& document) {
  std::vector<std::string> blocks;
  for (const Block& block : document) blocks.push_back(plain_block(block));
  std::erase(blocks, "");
  return joined(blocks, "\n\n");
}

std::string as_typed(std::string text) {
  for (const auto& [typed, printed] : keyboard_signs) replace_all(text, printed, typed);
  return text;
}

std::string as_math(std::string text) {
  for (const auto& [typed, printed] : keyboard_signs) replace_all(text, typed, printed);
  return "$" + text + "$";
}

std::string in_words(const std::vector<std::string>& items) {
  if (items.size() < 2) return joined(items, "");
  return joined({items.begin(), items.end() - 1}, ", ") + " and " + items.back();
}

}  // namespace bayesat::teaching
