#include "bayesat/cli/console.hpp"

#include <unistd.h>

#include <cerrno>
#include <ostream>

namespace bayesat::cli {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

}  // namespace

void Console::print(std::string_view text) {
  give_way();
  const std::scoped_lock lock(mutex_);
  erase_progress();
  errno = 0;
  if (!(streams_.out << text << std::flush)) throw OutputFailed{errno};
}

void Console::complain(std::string_view message) {
  give_way();
  const std::scoped_lock lock(mutex_);
  erase_progress();
  streams_.err << "bayesat: " << message << '\n' << std::flush;
}

void Console::show_progress(std::string_view line) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || is_ending()) return;
  streams_.err << erase_line << line << std::flush;
  progress_shown_ = true;
}

void Console::claim_ending() {
  std::thread::id nobody;
  ender_.compare_exchange_strong(nobody, std::this_thread::get_id());
  give_way();
}

void Console::give_way() const {
  while (is_ending() && ender_.load() != std::this_thread::get_id()) pause();
}

void Console::erase_progress() {
  if (progress_shown_) streams_.err << erase_line << std::flush;
  progress_shown_ = false;
}

}  // namespace bayesat::cli
