// Every parser, as something to throw bytes at. It must refuse them, or else give a sound value that survives
// being written and read again. A new parser gets a row in one of the four tables.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "bayesat/formats/input.hpp"

namespace bayesat::fuzz {

using Seeds = std::vector<std::string>;

struct Target {
  std::string_view name;
  /// Refuses by InputError or Stopped. Any other exception is a fault.
  std::function<void(const Input&, const Budget&)> read;
  /// Inputs to start from.
  Seeds seeds;

  /// Whether the bytes were accepted, under tight limits.
  bool accepts(std::string_view bytes) const;
};

std::vector<Target> model_targets();
std::vector<Target> text_targets();
std::vector<Target> teaching_targets();
std::vector<Target> certificate_targets();
const std::vector<Target>& targets();

/// `more`, and the files in a folder of this checkout whose names end so.
Seeds files(const std::string& folder, std::string_view ending, Seeds more = {});

void require(bool holds, const char* what);

/// The result of reading back what we wrote ourselves, which it is a fault to refuse.
template <class Read>
auto read_back(Read read) {
  try {
    return read();
  } catch (const InputError& error) {
    throw std::logic_error(std::string("our own output is refused: ") + error.what());
  }
}

}  // namespace bayesat::fuzz
