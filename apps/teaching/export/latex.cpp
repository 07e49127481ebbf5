#include "bayesat/teaching/draw/layers.hpp"
#include "bayesat/teaching/escape.hpp"
#include "bayesat/teaching/export/export.hpp"

namespace bayesat::teaching {
namespace {

constexpr std::string_view preamble = R"tex(\documentclass[11pt,a4paper]{article}
\usepackage[margin=22mm]{geometry}
\usepackage{booktabs,graphicx,tikz}
\setlength{\parindent}{0pt}
\setlength{\emergencystretch}{3em}
\raggedbottom
\newcommand{\sheet}[2]{\clearpage\setcounter{page}{1}%
  {\raggedright{\Large\bfseries #1}\par\smallskip #2\par}\smallskip\hrule\bigskip}
\newenvironment{exercise}[1]
  {\begin{minipage}{\linewidth}\setlength{\parskip}{5pt}\textbf{#1}\par}
  {\end{minipage}\par\vspace{20pt}}
\newenvironment{beside}{\par\centering\setlength{\lineskip}{8pt}\smallskip}{\par\smallskip}
\newenvironment{grids}{\begin{minipage}[c]{.66\linewidth}\centering\setlength{\lineskip}{8pt}}{\end{minipage}}
\newsavebox{\picturebox}
\newcommand{\graph}[1]{\sbox{\picturebox}{\scalebox{.85}{#1}}%
  \ifdim\ht\picturebox>105mm\sbox{\picturebox}{\resizebox{!}{105mm}{\usebox{\picturebox}}}\fi
  \begin{tabular}{@{}c@{}}%
  \ifdim\wd\picturebox>\linewidth\resizebox{\linewidth}{!}{\usebox{\picturebox}}\else\usebox{\picturebox}\fi
  \end{tabular}}
\begin{document}
)tex";

std::string latex_signs(std::string_view signs) {
  constexpr std::pair<std::string_view, std::string_view> commands[] = {{"{", "\\{"},
                                                                        {"}", "\\}"},
                                                                        {"=", "{=}"},
                                                                        {" {=} ", " = "},
                                                                        {"|", "\\mid "},
                                                                        {"·", "\\cdot "},
                                                                        {"−", "-"},
                                                                        {"–", "-"},
                                                                        {"≈", "\\approx "},
                                                                        {"¬", "\\neg "},
                                                                        {"∧", "\\wedge "},
                                                                        {"∨", "\\vee "},
                                                                        {"∪", "\\cup "},
                                                                        {"∅", "\\emptyset "},
                                                                        {"→", "\\rightarrow "},
                                                                        {"←", "\\leftarrow "},
                                                                        {"…", "\\dots "},
                                                                        {"φ", "\\varphi "}};
  std::string text(signs);
  for (const auto& [sign, command] : commands) replace_all(text, sign, command);
  return text;
}

std::string latex_math(std::string_view math) {
  std::string latex = "$";
  for (const auto& [style, text] : math_parts(math)) {
    if (style == Span::Style::signs) {
      latex += latex_signs(text);
    } else if (style == Span::Style::variable) {
      latex += text;
    } else {
      latex += style == Span::Style::word ? "\\mathrm{" : style == Span::Style::subscript ? "_{" : "^{";
      latex.append(text).append("}");
    }
  }
  return latex + "$";
}

std::string latex_typed(std::string_view text) {
  return "\\texttt{" + escape_latex(text) + "}";
}

std::string latex_text(std::string_view marked_up) {
  std::string latex;
  for (const auto& [style, text] : spans(marked_up)) {
    latex += style == Span::Style::math    ? latex_math(text)
             : style == Span::Style::typed ? latex_typed(text)
                                           : escape_latex(text);
  }
  return latex;
}

std::string latex_row(std::vector<std::string> cells) {
  for (std::string& cell : cells) cell = latex_text(cell);
  return joined(cells, " & ") + " \\\\\n";
}

std::string latex_block(const Block& block) {
  if (const auto* paragraph = std::get_if<Paragraph>(&block)) return latex_text(paragraph->text) + "\n";
  if (const auto* display = std::get_if<Display>(&block))
    return "\\begin{beside}" + latex_text(display->text) + "\\end{beside}";
  if (const auto* figure = std::get_if<Figure>(&block))
    return "\\graph{" + to_tikz(lay_out(figure->diagram)) + "\\unskip}";
  const Grid& grid = std::get<Grid>(block);
  std::string latex = "{\\small\\begin{tabular}[t]{" + std::string(grid.header.size(), 'c') + "}\\toprule\n" +
                      latex_row(grid.header) + "\\midrule\n";
  for (const auto& row : grid.rows) latex += latex_row(row);
  return latex + "\\bottomrule\\end{tabular}}";
}

std::string latex_text(const Document& document) {
  return rendered(document, latex_block,
                  {"\\begin{beside}\n", "\\quad\n\\begin{grids}\n", "\\hspace{1.5em}\n", "\\end{grids}",
                   "\n\\end{beside}"});
}

void write_questions(Output& output, const Sheet& sheet, const Variant& variant) {
  const std::string name_line = sheet.is_exam() ? "\\medskip Name:" : "";
  output << "\\sheet{" << escape_latex(sheet.title) << "}{"
         << (variant.student.empty() ? name_line : escape_latex(variant.student)) << "}\n\n";
  for (const Exercise& exercise : variant.exercises) {
    output << "\\begin{exercise}{" << escape_latex(heading(exercise)) << "}\n"
           << latex_text(exercise.question) << "{\\small\\raggedright " << latex_text(exercise.how_to_answer)
           << "\\par}\n"
           << (sheet.is_exam() ? "\\vspace{30mm}\\textbf{Answer:} \\hrulefill\n" : "")
           << "\\end{exercise}\n\n";
  }
}

void write_solutions(Output& output, const Sheet& sheet, const Variant& variant) {
  output << "\\sheet{" << escape_latex(sheet.title) << ": solutions}{" << escape_latex(variant.student)
         << "}\n\n";
  for (const Exercise& exercise : variant.exercises) {
    output << "\\begin{exercise}{" << escape_latex(heading(exercise)) << "}\n"
           << latex_text(exercise.answers->solution)
           << "{\\raggedright Answer: " << latex_typed(exercise.answers->key.right[0])
           << "\\par}\n\\end{exercise}\n\n";
  }
}

}  // namespace

void write_latex(Output& output, const Sheet& sheet) {
  output << preamble;
  for (const Variant& variant : sheet.variants) write_questions(output, sheet, variant);
  if (!sheet.is_exam()) {
    for (const Variant& variant : sheet.variants) write_solutions(output, sheet, variant);
  }
  output << "\\end{document}\n";
}

}  // namespace bayesat::teaching
