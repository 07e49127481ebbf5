// gzip, xz and bzip2. The compression libraries enter the project here and nowhere else.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "bayesat/formats/input.hpp"

namespace bayesat {

enum class Compression { gzip, xz, bzip2 };

std::optional<Compression> compression_of_content(std::string_view bytes);
/// By the ending `.gz`, `.xz` or `.bz2`.
std::optional<Compression> compression_of_path(std::string_view path);

/// Refuses a truncated or damaged stream.
std::string decompressed(const Input& input, Compression compression, const Budget& budget);
/// One whole stream. In all three formats, streams laid end to end stand for their texts laid end to end.
std::string compressed(std::string_view text, Compression compression);

}  // namespace bayesat
