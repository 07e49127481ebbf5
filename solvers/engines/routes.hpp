// How `verify` shares a budget between its two routes. The formula's route counts the models, and asks
// MiniSat whether there is one. The network's route builds Cooper's network, and infers on it. The count must
// finish; inference is awaited only so long, and then gives way to a fallback. Nothing here computes an
// answer.
#pragma once

#include <functional>
#include <optional>

#include "bayesat/base/budget.hpp"

namespace bayesat::engines {

/// Each step keeps its own result, and throws Stopped when its budget runs out. Steps of different routes may
/// run at the same time.
struct Routes {
  using Step = std::function<void(const Budget&)>;

  Step count;
  Step confirm;  ///< Is given up if it takes much longer than the count.
  Step build;
  Step infer;
  std::function<void(StopReason why_not_inferred, const Budget&)> fall_back;
};

/// `patience` is as in questions::VerifyOptions. With `parallel` and a second thread, the routes run at once.
void run_routes(const Routes& routes, std::optional<double> patience, bool parallel, const Budget& budget);

}  // namespace bayesat::engines
