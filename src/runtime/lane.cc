#include "runtime/lane.h"

#include "runtime/execution.h"
#include "runtime/node.h"

namespace weir::detail {

Lane::Lane(Execution& execution)
    : execution_(execution), mailbox_(execution, execution.batchSize()) {}

void Lane::run() {
  claim();
  while (!execution_.stopping()) {
    mailbox_.deliver();
    fireTimers();
    std::erase_if(sources_, [](Node* source) { return !source->produce(); });
    if (sources_.empty()) mailbox_.sleep(untilNextTimer());
  }
}

void Lane::fireTimers() {
  // NOLINTNEXTLINE(modernize-loop-convert): a timer's handler may add to the list.
  for (std::size_t i = 0; i < timed_.size(); ++i) timed_[i]->fireTimerIfDue();
}

std::optional<Duration> Lane::untilNextTimer() const {
  Timestamp next = maxTime;
  for (const Node* node : timed_) next = std::min(next, node->timer());
  if (next == maxTime) return std::nullopt;
  const Timestamp now = execution_.clock().now();
  return next > now ? next - now : Duration{};
}

}  // namespace weir::detail
