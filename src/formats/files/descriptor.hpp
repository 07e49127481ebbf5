// The little of POSIX files that reading and writing share.
#pragma once

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>

#include "bayesat/base/budget.hpp"

namespace bayesat {

/// Closes a file descriptor at the end of its scope. A negative one stands for a failed call.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (is_open()) ::close(number_);
  }

  bool is_open() const { return number_ >= 0; }
  int number() const { return number_; }

  /// Waits for POLLIN or POLLOUT, so that a silent pipe cannot outlast the budget.
  void wait_for(short event, const Budget& budget) const {
    constexpr int milliseconds = 50;
    pollfd request{number_, event, 0};
    do {
      budget.check();
    } while (::poll(&request, 1, milliseconds) <= 0);
  }

 private:
  int number_;
};

/// Reports errno, after "cannot `verb`".
[[noreturn]] inline void refuse_file(const std::string& path, const char* verb) {
  const std::string reason = std::generic_category().message(errno);
  throw InputError({path}, std::string("cannot ") + verb + ": " + reason);
}

/// The system would take the path to end there, and open another file.
inline void refuse_null_in(const std::string& path) {
  if (path.find('\0') != std::string::npos) throw InputError("a path holds a null character");
}

}  // namespace bayesat
