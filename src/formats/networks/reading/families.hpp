// The outline that BIF and NET share: variables are declared by name, and each table is headed by its family,
// `( child | parents )`. A table may come before its variables, and is then read at the end.
//
// bnlearn and pgmpy quote no name, not even `Home town` or `Weight (kg)`. Such a name is called a phrase
// here. In a declaration a phrase runs up to the brace, and in a heading it is known by having been declared.
#pragma once

#include "bayesat/formats/networks/reading/scanner.hpp"

namespace bayesat::reading {

class Families {
 public:
  /// BIF has commas between phrases, and may leave out the bar. NET has blanks, and needs the bar.
  enum class Style { bif, net };

  /// `read_table` is called with the family open and the scanner at its `{`.
  Families(Scanner& scanner, Builder& builder, Style style, std::function<void(const char*)> read_table)
      : scanner_(scanner), builder_(builder), style_(style), read_table_(std::move(read_table)) {}

  /// The name that a declaration gives, up to its `{`.
  std::string_view read_name();
  /// Reads a heading and its table, or puts both off.
  void read_or_postpone();
  void read_postponed();

 private:
  /// Starts names_ with the child, and takes the bar after it.
  bool take_child(std::optional<std::string_view> child);
  /// These fill names_, and say whether the heading ends where it should.
  bool read_words();
  bool read_phrases();
  bool read_parent_phrases();
  std::vector<std::string_view> declared_names_ahead(std::string_view ends);

  Scanner& scanner_;
  Builder& builder_;
  Style style_;
  std::function<void(const char*)> read_table_;
  std::size_t longest_name_ = 0;
  bool has_phrases_ = false;
  std::vector<std::string_view> names_;
  std::vector<const char*> postponed_;
};

}  // namespace bayesat::reading
