#include "bayesat/base/error.hpp"

namespace bayesat {
namespace {

/// By StopReason.
constexpr const char* descriptions[] = {"the time limit was reached", "the memory limit was reached",
                                        "the work was interrupted", "the work was cancelled",
                                        "the method declines this input"};

}  // namespace

std::string located(const Position& position, const std::string& message) {
  std::string place = position.file;
  if (position.line != 0) {
    place += (place.empty() ? "line " : ":") + std::to_string(position.line);
    if (position.column != 0) place += ":" + std::to_string(position.column);
  }
  return place.empty() ? message : place + ": " + message;
}

Stopped::Stopped(StopReason reason) : Stopped(reason, descriptions[static_cast<int>(reason)]) {}

}  // namespace bayesat
