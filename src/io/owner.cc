#include "io/owner.h"

#include "runtime/execution.h"
#include "runtime/node.h"

namespace weir::detail {

std::string Owner::name() const { return Dispatch::nodeOf(op_).name; }

bool Owner::jobHasFailed() const { return Dispatch::nodeOf(op_).execution().hasFailed(); }

bool Owner::jobHasStateDirectory() const {
  return Dispatch::nodeOf(op_).execution().hasStateDirectory();
}

void Owner::afterDelivery(std::function<void()> task) const {
  Node& node = Dispatch::nodeOf(op_);
  node.outputLane->mailbox().post([&node, task = std::move(task)] {
    if (!node.execution().stopping()) task();
  });
}

}  // namespace weir::detail
