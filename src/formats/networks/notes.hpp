// All that a NetworkFile holds besides its network, as properties that name vertices and states.
#pragma once

#include "bayesat/formats/network_file.hpp"
#include "bayesat/formats/property.hpp"
#include "bayesat/network/names.hpp"

namespace bayesat {

/// Notes that give back the names that a format could not spell. The original is always the last word.
inline constexpr std::string_view network_name_key = "network-name";    ///< ORIGINAL
inline constexpr std::string_view variable_name_key = "variable-name";  ///< VARIABLE ORIGINAL
inline constexpr std::string_view state_name_key = "state-name";        ///< VARIABLE STATE ORIGINAL

/// `written` is the file's network under the names that it is written with. Any further vertices in it are
/// auxiliary.
Properties notes_of(const NetworkFile& file, const Network& written);

/// Gives the file what the note says, but for names. Throws InputError.
void apply_note(const Property& note, const Names& names, NetworkFile& file);

}  // namespace bayesat
