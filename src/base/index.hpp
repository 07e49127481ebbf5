// Variables, vertices and states are enumerations without enumerators: distinct types that cost nothing.
#pragma once

#include <cstdint>
#include <type_traits>

namespace bayesat {

/// The position that an identifier stands for, from 0.
template <class Id>
  requires std::is_enum_v<Id>
constexpr std::uint32_t index(Id id) {
  return static_cast<std::uint32_t>(id);
}

}  // namespace bayesat
