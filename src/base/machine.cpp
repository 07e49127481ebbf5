#include "bayesat/base/machine.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <limits>
#include <string>

namespace bayesat {
namespace {

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

/// A cgroup is bound by its ancestors' limits too.
std::size_t least_limit(const std::string& mount, std::string group, const std::string& file) {
  std::size_t least = unlimited;
  while (true) {
    std::size_t limit = 0;
    if (std::ifstream(std::string(mount).append(group).append(file)) >> limit) least = std::min(least, limit);
    const std::size_t slash = group.rfind('/');
    if (slash == std::string::npos) return least;
    group.resize(slash);
  }
}

std::size_t cgroup_memory() {
  std::size_t least = unlimited;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::string group = line.substr(line.find(':', line.find(':') + 1) + 1);
    if (line.starts_with("0::")) {
      least = std::min(least, least_limit("/sys/fs/cgroup", group, "/memory.max"));
    } else if (line.find(":memory:") != std::string::npos) {
      least = std::min(least, least_limit("/sys/fs/cgroup/memory", group, "/memory.limit_in_bytes"));
    }
  }
  return least;
}

std::size_t measure_memory() {
  const auto physical = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  std::size_t least = std::min(physical, cgroup_memory());
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0) least = std::min<std::size_t>(least, limit.rlim_cur);
  }
  return least;
}

}  // namespace

std::size_t available_memory() {
  static const std::size_t bytes = measure_memory();
  return bytes;
}

std::size_t resident_bytes() {
  // Opened each time, since after a fork an old descriptor would describe the parent.
  const int statm = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  std::array<char, 128> text{};
  const bool is_read = read(statm, text.data(), text.size() - 1) > 0;
  close(statm);
  if (!is_read) return 0;
  char* after_size = nullptr;
  std::strtoull(text.data(), &after_size, 10);
  return std::strtoull(after_size, nullptr, 10) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

unsigned available_cores() {
  cpu_set_t cores;
  const long count =
      sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : sysconf(_SC_NPROCESSORS_ONLN);
  return static_cast<unsigned>(std::max(1L, count));
}

}  // namespace bayesat
