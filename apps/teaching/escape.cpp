#include "bayesat/teaching/escape.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <span>

#include "bayesat/formats/files/text.hpp"

namespace bayesat::teaching {
namespace {

struct Replacement {
  std::string_view character;
  std::string_view with;
};

/// The ASCII ones are those that TeX reads as markup, that its default font lacks, or that form ligatures.
constexpr Replacement latex_replacements[] = {
    {"\\", R"(\textbackslash{})"},
    {"{", R"(\{)"},
    {"}", R"(\})"},
    {"$", R"(\$)"},
    {"&", R"(\&)"},
    {"#", R"(\#)"},
    {"%", R"(\%)"},
    {"_", R"(\_)"},
    {"^", R"(\textasciicircum{})"},
    {"~", R"(\textasciitilde{})"},
    {"<", R"(\textless{})"},
    {">", R"(\textgreater{})"},
    {"|", R"(\textbar{})"},
    {"\"", R"(\texttt{\char34})"},
    {"`", R"({}`{})"},
    {"'", "'{}"},
    {"-", "-{}"},
    {"[", "{[}"},
    {"]", "{]}"},
    {"*", "{*}"},
    {"¬", R"($\neg$)"},
    {"∧", R"($\wedge$)"},
    {"∨", R"($\vee$)"},
    {"→", R"($\rightarrow$)"},
    {"←", R"($\leftarrow$)"},
    {"↔", R"($\leftrightarrow$)"},
    {"≤", R"($\leq$)"},
    {"≥", R"($\geq$)"},
    {"≠", R"($\neq$)"},
    {"≈", R"($\approx$)"},
    {"∪", R"($\cup$)"},
    {"∩", R"($\cap$)"},
    {"∅", R"($\emptyset$)"},
    {"∈", R"($\in$)"},
    {"⊆", R"($\subseteq$)"},
    {"⊥", R"($\perp$)"},
    {"·", R"($\cdot$)"},
    {"×", R"($\times$)"},
    {"−", "$-$"},
    {"±", R"($\pm$)"},
    {"°", R"($^\circ$)"},
    {"…", R"(\dots{})"},
    {"–", "--{}"},
    {"—", "---{}"},
    {"‘", "{}`{}"},
    {"’", "'{}"},
    {"“", "{}``"},
    {"”", "''{}"},
    {"\u00a0", "~"},
    {"α", R"($\alpha$)"},
    {"β", R"($\beta$)"},
    {"γ", R"($\gamma$)"},
    {"δ", R"($\delta$)"},
    {"ε", R"($\varepsilon$)"},
    {"θ", R"($\theta$)"},
    {"λ", R"($\lambda$)"},
    {"μ", R"($\mu$)"},
    {"π", R"($\pi$)"},
    {"σ", R"($\sigma$)"},
    {"φ", R"($\varphi$)"},
    {"ψ", R"($\psi$)"},
    {"ω", R"($\omega$)"},
};

/// The accented letters that LaTeX composes in every font encoding.
constexpr std::string_view latex_letters =
    "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿ"
    "ĀāĂăĆćČčĎďĒēĖėĚěĞğĪīİıĽľŁłŃńŇňŌōŐőŒœŘřŚśŞşŠšŢţŤťŪūŮůŰűŸŹźŻżŽžȘșȚț";

std::string_view replaced(std::string_view character, std::span<const Replacement> replacements) {
  for (const auto& [from, with] : replacements) {
    if (from[0] == character[0] && from == character) return with;
  }
  return character;
}

/// Joins what `replace` makes of each character. No format escapes a letter, a digit or a blank.
template <class Replace>
std::string escaped(std::string_view text, Replace replace) {
  std::string result;
  while (!text.empty()) {
    std::size_t plain = 0;
    while (plain < text.size() && (is_letter(text[plain]) || is_digit(text[plain]) || text[plain] == ' '))
      ++plain;
    result += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) break;
    const auto lead = static_cast<unsigned char>(text.front());
    const std::string_view character =
        text.substr(0, static_cast<std::size_t>(std::max(1, std::countl_one(lead))));
    const bool control = lead < ' ' || lead == 0x7f || character == "\uFFFE" || character == "\uFFFF";
    result += control ? " " : replace(character);
    text.remove_prefix(character.size());
  }
  return result;
}

unsigned code_point(std::string_view character) {
  unsigned value = static_cast<unsigned char>(character.front()) & (0x7fU >> character.size());
  for (const char byte : character.substr(1)) value = value << 6 | (static_cast<unsigned char>(byte) & 0x3fU);
  return value;
}

}  // namespace

std::string escape_xml(std::string_view text) {
  static constexpr Replacement entities[] = {
      {"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}};
  return escaped(text, [](std::string_view character) { return replaced(character, entities); });
}

std::string escape_latex(std::string_view text) {
  return escaped(text, [](std::string_view character) {
    const std::string_view with = replaced(character, latex_replacements);
    if (with != character || character.size() == 1 || latex_letters.find(character) != std::string_view::npos)
      return std::string(with);
    return fmt::format("{{[}}U+{:04X}{{]}}", code_point(character));
  });
}

std::string escape_dot(std::string_view text) {
  // Graphviz reads entities in plain labels too.
  static constexpr Replacement escapes[] = {{"\\", R"(\\)"}, {"\"", R"(\")"}, {"&", "&amp;"}};
  return escaped(text, [](std::string_view character) { return replaced(character, escapes); });
}

std::string escape_markdown(std::string_view text) {
  return escaped(text, [](std::string_view character) {
    const bool markup = std::string_view(R"(\`*_[]<>&|~#$)").find(character) != std::string_view::npos;
    return (markup ? "\\" : "") + std::string(character);
  });
}

}  // namespace bayesat::teaching
