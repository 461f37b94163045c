#include "weir/spl/detail/keyed_custom.h"

#include <algorithm>
#include <cmath>

#include "weir/spl/detail/error.h"
#include "weir/spl/detail/utility.h"

namespace weir::spl {

void throwOtherTuple(std::size_t port) {
  throw RuntimeError("output port " + std::to_string(port) + " carries another type of tuple");
}

Duration clockDelay(double seconds) {
  if (std::isnan(seconds)) throw RuntimeError("the delay of a clock timer is not a number");
  return secondsParameter("delay", std::max(seconds, 0.0));
}

}  // namespace weir::spl
