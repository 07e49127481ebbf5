// How `verify` shares a budget between its two checks of the count. One infers the probability on Cooper's
// network. The other counts with a certificate, and has the checker replay it. Inference is the quicker on a
// narrow network and hopeless on a wide one, while a replay costs about as much as the count. So inference
// gets a head start, and then the two race. Nothing here computes an answer.
#pragma once

#include <functional>
#include <optional>

#include "bayesat/base/budget.hpp"

namespace bayesat::engines {

/// Each step keeps its own result, and throws Stopped when its budget runs out. `build` and `infer` may run
/// at the same time as the others, but `replay` comes after `build`. A step that was stopped may be run
/// again.
struct Routes {
  using Step = std::function<void(const Budget&)>;

  Step count;
  Step certify;  ///< Counts too.
  Step confirm;  ///< By MiniSat. Is given up if it takes much longer than the count.
  Step build;
  Step infer;
  /// Calls `pause` every so often, and checks its budget after that.
  std::function<void(const Budget&, const std::function<void()>& pause)> replay;
};

struct Schedule {
  std::optional<double> patience;  ///< As in questions::VerifyOptions.
  bool is_parallel = false;        ///< Whether a second thread is worth starting, if the budget has one.
  bool needs_certificate = false;  ///< Whether `certify` must finish, whichever check ends first.
};

/// Runs until the count is known and one check has ended. Returns whether that was the replay.
bool run_routes(const Routes& routes, const Schedule& schedule, const Budget& budget);

}  // namespace bayesat::engines
