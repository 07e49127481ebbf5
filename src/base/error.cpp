#include "bayesat/base/error.hpp"

namespace bayesat {
namespace {

const char* describe(StopReason reason) {
  switch (reason) {
    case StopReason::time_limit:
      return "the time limit was reached";
    case StopReason::memory_limit:
      return "the memory limit was reached";
    case StopReason::interrupt:
      return "the work was interrupted";
    case StopReason::cancelled:
      return "the work was cancelled";
    case StopReason::declined:
      break;
  }
  return "the method declines this input";
}

}  // namespace

std::string located(const Position& position, const std::string& message) {
  std::string place = position.file;
  if (position.line != 0) {
    place += (place.empty() ? "line " : ":") + std::to_string(position.line);
    if (position.column != 0) place += ":" + std::to_string(position.column);
  }
  return place.empty() ? message : place + ": " + message;
}

Stopped::Stopped(StopReason reason) : Stopped(reason, describe(reason)) {}

}  // namespace bayesat
