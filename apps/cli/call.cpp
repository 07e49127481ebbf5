#include "bayesat/cli/call.hpp"

#include <fmt/core.h>

#include "bayesat/cli/model.hpp"

namespace bayesat::cli {
namespace {

constexpr unsigned most_threads = 4096;

Limits read_limits(const Arguments& arguments) {
  return {arguments.seconds("time-limit"), arguments.bytes("memory-limit"),
          arguments.whole("threads", 1, most_threads)};
}

}  // namespace

Call::Call(Arguments arguments, Console& console)
    : arguments_(std::move(arguments)),
      console_(console),
      seed_(arguments_.whole("seed").value_or(0)),
      budget_(read_limits(arguments_)) {}

const Model* Call::lent(std::string_view name) const {
  for (const auto& [lent_as, model] : lent_) {
    if (lent_as == name) return model;
  }
  return nullptr;
}

Input Call::read(const std::string& path) const {
  const Model* model = lent(path);
  if (model == nullptr) return read_input(path, budget_);
  return {path, model->kind ? "" : model->text};
}

void Call::warn(std::string_view warning) {
  console_.complain(fmt::format("warning: {}", warning));
}

void Call::warn(const Warnings& warnings) {
  for (const std::string& warning : warnings) warn(warning);
}

void Call::if_stopped(Report so_far) {
  const std::scoped_lock lock(mutex_);
  so_far_ = std::move(so_far);
}

Report Call::stop_report(const Stopped& stop) const {
  const std::scoped_lock lock(mutex_);
  return stopped(so_far_, stop);
}

}  // namespace bayesat::cli
