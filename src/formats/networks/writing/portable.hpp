// A network made fit for a format, as the tools that read that format know it: rules that tables can spell,
// and names that they accept. Notes in the file undo the renaming when bayesat reads it back.
#pragma once

#include "bayesat/formats/network_file.hpp"
#include "bayesat/formats/property.hpp"

namespace bayesat::writing {

/// What a format can say. Each test of a name accepts at least a letter followed by digits and underscores.
struct Dialect {
  FileKind kind;
  /// Null, with spells_state, if the format has only numbers for names.
  bool (*spells_variable)(std::string_view name);
  bool (*spells_state)(std::string_view name);
  /// Whether the format has a way of its own to write a wide rule. Null if it never has.
  bool (*spells_wide_rule)(const Node& node) = nullptr;
};

class Portable {
 public:
  Portable(const NetworkFile& file, const Dialect& dialect);

  /// The file's vertices, then any auxiliary ones.
  const Network& network() const { return changed_ ? *changed_ : original_; }
  const std::string& name() const { return name_; }
  const Warnings& notices() const { return notices_; }
  void write_notes(Output& output, std::string_view before, std::string_view after) const;

 private:
  Network& changed();
  void divorce_wide_rules();
  void number_names();
  void respell_variables();
  void respell_states();
  void note_renaming(Property note);

  const Network& original_;
  const Dialect& dialect_;
  std::optional<Network> changed_;  ///< A copy, made only if something must change.
  std::string name_;
  Properties notes_;
  Warnings notices_;
  std::size_t renamings_ = 0;
  std::string examples_;
};

/// Whether a gate or a noisy-MAX has too many parents for one table.
bool is_too_wide(const Network& network, const Node& node);

/// Letters, digits and underscores, with a letter first.
bool is_identifier(std::string_view name);

Warnings write_bif(Output& output, const NetworkFile& file);
Warnings write_xmlbif(Output& output, const NetworkFile& file);
Warnings write_net(Output& output, const NetworkFile& file);
Warnings write_xdsl(Output& output, const NetworkFile& file);
Warnings write_uai(Output& output, const NetworkFile& file);

}  // namespace bayesat::writing
