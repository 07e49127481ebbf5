#pragma once

#include <stdexcept>

#include "bayesat/base/error.hpp"

namespace bayesat {

/// The stop that ends `call`. A call that finishes fails the test.
template <class Call>
Stopped stop_of(Call call) {
  try {
    call();
  } catch (const Stopped& stop) {
    return stop;
  }
  throw std::logic_error("the call was not stopped");
}

}  // namespace bayesat
