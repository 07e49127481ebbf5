#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "bayesat/base/budget.hpp"
#include "bayesat/cli/arguments.hpp"
#include "bayesat/cli/console.hpp"
#include "bayesat/cli/report.hpp"
#include "bayesat/formats/input.hpp"

namespace bayesat::cli {

struct Model;

/// One run of one command: what the user asked for, and what the frame lends it.
class Call {
 public:
  Call(Arguments arguments, Console& console);

  const Arguments& arguments() const { return arguments_; }
  const std::string& operand(std::size_t position = 0) const { return arguments_.operands().at(position); }
  bool wants_json() const { return arguments_.has("json"); }
  std::uint64_t seed() const { return seed_; }
  const Budget& budget() const { return budget_; }

  /// Lets a model, which must outlive the call, stand for the file of this name.
  void lend(std::string name, const Model& model) { lent_.emplace_back(std::move(name), &model); }
  const Model* lent(std::string_view name) const;
  /// The file, or the text of the model that stands for it.
  Input read(const std::string& path) const;

  void warn(std::string_view warning);
  void warn(const Warnings& warnings);
  /// For output that streams; all else goes in the report.
  void print(std::string_view text) { console_.print(text); }

  /// What to print should the work be stopped from here on, by Stopped or by the watchdog.
  void if_stopped(Report so_far);
  Report stop_report(const Stopped& stop) const;

  /// Holds a model until the call ends. The program exits without freeing it, which for a large one
  /// would take a noticeable time.
  template <class Value>
  Value& keep(Value value) {
    auto kept = std::make_shared<Value>(std::move(value));
    kept_.push_back(kept);
    return *kept;
  }

 private:
  Arguments arguments_;
  Console& console_;
  std::uint64_t seed_;
  Budget budget_;
  mutable std::mutex mutex_;
  Report so_far_;
  std::vector<std::pair<std::string, const Model*>> lent_;
  std::vector<std::shared_ptr<void>> kept_;
};

}  // namespace bayesat::cli
