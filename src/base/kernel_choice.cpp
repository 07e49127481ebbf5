#include "bayesat/base/kernel_choice.hpp"

#include <algorithm>
#include <stdexcept>

namespace bayesat {

InstructionSet KernelCheck::widest_passing(InstructionSet wanted) {
  for (int place = static_cast<int>(std::min(wanted, best_instruction_set())); place >= 0; --place) {
    const auto set = static_cast<InstructionSet>(place);
    // Two threads may both run the comparison, and come to the same verdict.
    std::atomic<Verdict>& verdict = verdicts_[place];
    if (verdict == Verdict::untried) verdict = agrees_(set) ? Verdict::passed : Verdict::failed;
    if (verdict == Verdict::passed) return set;
  }
  throw std::logic_error("a vector kernel computes wrongly on this processor, with every instruction set");
}

}  // namespace bayesat
