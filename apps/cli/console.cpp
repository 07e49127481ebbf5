#include "bayesat/cli/console.hpp"

#include <unistd.h>

#include <cerrno>
#include <ostream>

namespace bayesat::cli {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";
constexpr std::uint64_t unbatched_entries = 1000;
constexpr std::size_t batch_bytes = 1 << 15;
constexpr std::chrono::milliseconds batch_time{10};

}  // namespace

void Console::print(std::string_view text) {
  give_way();
  const std::scoped_lock lock(mutex_);
  pending_ += text;
  flush_pending();
}

void Console::print_entry(const Entry& entry, bool as_json) {
  give_way();
  const std::scoped_lock lock(mutex_);
  if (as_json) pending_ += entries_ == 0 ? '{' + Json(entry.key).dump() + ": [" : ", ";
  pending_ += as_json ? entry.json.dump() : entry.text;
  listing_ = entry.key;
  const auto now = std::chrono::steady_clock::now();
  if (++entries_ > unbatched_entries && pending_.size() < batch_bytes && now < flushed_at_ + batch_time)
    return;
  flush_pending();
  flushed_at_ = now;
}

void Console::print_answer(const Report& report, bool as_json) {
  give_way();
  const std::scoped_lock lock(mutex_);
  if (!as_json) {
    pending_ += report.text;
  } else if (!report.json.is_null() && entries_ == 0) {
    pending_ = report.json.dump() + '\n';
  } else if (!report.json.is_null()) {
    pending_ += ']';
    for (const auto& [key, value] : report.json.as<Json::Object>()) {
      if (key != listing_) pending_ += ", " + Json(key).dump() + ": " + value.dump();
    }
    pending_ += "}\n";
  }
  if (!pending_.empty()) flush_pending();
}

void Console::flush_pending() {
  erase_progress();
  errno = 0;
  const bool written = static_cast<bool>(streams_.out << pending_ << std::flush);
  pending_.clear();
  if (!written) throw OutputFailed{errno};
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

void Console::begin_ending() {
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
