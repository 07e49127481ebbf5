#include "bayesat/cli/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace bayesat::cli {

Report stopped(Report so_far, const Stopped& stop) {
  static constexpr std::array reasons{"time_limit", "memory_limit", "interrupt", "cancelled", "declined"};
  so_far.json.add("stopped", reasons.at(static_cast<std::size_t>(stop.reason())));
  so_far.exit = Exit::stopped;
  so_far.complaint = fmt::format("stopped: {}", stop.what());
  return so_far;
}

void mark_disagreement(Report& report) {
  report.exit = Exit::check_failed;
  report.complaint = "the engines disagree. That is a fault in bayesat: please report it, with this input";
}

std::string aligned(const Rows& rows) {
  constexpr std::size_t widest_aligned = 60;
  std::size_t width = 0;
  for (const auto& [label, text] : rows) width = std::max(width, std::min(label.size(), widest_aligned));
  std::string lines;
  for (const auto& [label, text] : rows) lines += fmt::format("{:{}}  {}\n", label, width, text);
  return lines;
}

std::string counted(std::size_t count, std::string_view noun, std::string_view plural) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  if (count == 1) return fmt::format("1 {}", noun);
  return plural.empty() ? fmt::format("{} {}s", digits, noun) : fmt::format("{} {}", digits, plural);
}

}  // namespace bayesat::cli
