#include "runtime/order/pauses.h"

#include <utility>

#include "runtime/node.h"

namespace weir::detail {

void Pauses::set(const void* merge, Request request) {
  const std::lock_guard lock(mutex_);
  requests_[merge] = std::move(request);
  std::set<Node*> wanted;
  for (const auto& [owner, each] : requests_) wanted.insert(each.ahead.begin(), each.ahead.end());
  for (const auto& [owner, each] : requests_) {
    for (Node* node : each.awaited) wanted.erase(node);
  }
  for (Node* node : wanted) node->backpressure.setPaused(true);
  for (Node* node : std::exchange(paused_, wanted)) {
    if (!wanted.contains(node)) node->backpressure.setPaused(false);
  }
}

}  // namespace weir::detail
