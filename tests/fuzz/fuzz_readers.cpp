// The libFuzzer entry point. docs/formats.md says how to run it.
#include "read_anything.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  bayesat::fuzz::read_anything({reinterpret_cast<const char*>(data), size});
  return 0;
}
