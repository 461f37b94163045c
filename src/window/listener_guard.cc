#include "weir/window/detail/listener_guard.h"

#include <string>

#include "weir/core/error.h"

namespace weir::detail {

void ListenerGuard::checkVacant(bool taken, const char* event) {
  if (taken) throw UsageError(std::string("the window has a listener already, for ") + event);
}

void ListenerGuard::refuse() const {
  throw UsageError(status_ == Status::Busy
                       ? "a window cannot be changed or saved from one of its own listeners"
                       : "the window must be reset, as one of its listeners has thrown");
}

}  // namespace weir::detail
