// The two ways a call can end without an answer: the input is bad, or a limit stopped the work.
#pragma once

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <typeinfo>
#include <utility>
#include <vector>

namespace bayesat {

/// A place in a user's input. An empty file or a zero line or column is unknown.
struct Position {
  std::string file;
  std::size_t line = 0;
  std::size_t column = 0;
};

/// "file:line:column: message", without the parts that are unknown.
std::string located(const Position& position, const std::string& message);

/// Bad input or usage. The message names the cause in the user's terms.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& cause) : std::runtime_error(cause) {}
  InputError(const Position& position, const std::string& cause)
      : std::runtime_error(located(position, cause)) {}

  /// Adds a fixed sentence about the commands' options, such as "--ignore-header reads it anyway". It is no
  /// part of what(), since each caller spells options in its own way.
  InputError&& advising(const char* advice) && {
    advice_ = advice;
    return std::move(*this);
  }
  std::string_view advice() const { return advice_; }

 private:
  const char* advice_ = "";
};

/// Remarks on input that was accepted all the same.
using Warnings = std::vector<std::string>;

enum class StopReason {
  time_limit,
  memory_limit,
  interrupt,
  cancelled,  ///< The caller no longer needs the answer.
  declined,   ///< The method does not take this input.
};

/// The work was stopped before it had an answer. It may carry a partial result, such as proved bounds; each
/// call that gives one names its type.
class Stopped : public std::runtime_error {
 public:
  explicit Stopped(StopReason reason);
  Stopped(StopReason reason, const std::string& message) : std::runtime_error(message), reason_(reason) {}

  StopReason reason() const { return reason_; }

  /// The same stop with this partial result, in place of any other.
  template <class Result>
  [[nodiscard]] Stopped with(Result partial) const {
    Stopped stop = without_partial();
    stop.partial_ = std::make_shared<const Result>(std::move(partial));
    stop.partial_type_ = &typeid(Result);
    return stop;
  }
  /// For passing on a stop whose partial result answers some other question than the caller's.
  [[nodiscard]] Stopped without_partial() const { return {reason_, what()}; }

  /// The partial result, or null if there is none of this type. It lives as long as this exception.
  template <class Result>
  const Result* partial() const {
    return *partial_type_ == typeid(Result) ? static_cast<const Result*>(partial_.get()) : nullptr;
  }

 private:
  StopReason reason_;
  std::shared_ptr<const void> partial_;  ///< Shared, since copying an exception must not throw.
  const std::type_info* partial_type_ = &typeid(void);
};

}  // namespace bayesat
