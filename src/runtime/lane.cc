#include "runtime/lane.h"

#include "runtime/execution.h"
#include "runtime/node.h"
#include "runtime/topology.h"

namespace weir::detail {

Lane::Lane(Execution& execution)
    : execution_(execution), mailbox_(execution, execution.batchSize()) {}

void Lane::run() {
  claim();
  while (!execution_.stopping()) {
    mailbox_.deliver();
    fireTimers();
    pollSources();
    if (sources_.empty()) mailbox_.sleep(untilNextTimer());
  }
}

void Lane::addSource(Node& node) { sources_.push_back({&node, nearestTimedOutput(node)}); }

/// A source that is ahead in event time mostly sits out, or the windows that it shares with a
/// slower one would pile up. It still has a turn now and then, since the slower one may be endless.
void Lane::pollSources() {
  constexpr std::size_t roundsPerFullRound = 256;
  Timestamp least = maxTime;
  if (rounds_++ % roundsPerFullRound != 0) {
    for (const Source& source : sources_) {
      if (source.timed != nullptr) least = std::min(least, source.timed->watermark.load());
    }
  }
  std::erase_if(sources_, [&](const Source& source) {
    const bool ahead = source.timed != nullptr && source.timed->watermark.load() > least;
    return !ahead && !source.node->produce();
  });
}

void Lane::fireTimers() {
  // NOLINTNEXTLINE(modernize-loop-convert): a timer's handler may add to the list.
  for (std::size_t i = 0; i < timed_.size(); ++i) timed_[i]->fireTimerIfDue();
}

void Lane::settle() {
  while (mailbox_.deliver() || untilNextTimer() == Duration{}) fireTimers();
}

Timestamp Lane::nextTimer() const {
  Timestamp next = maxTime;
  for (const Node* node : timed_) next = std::min(next, node->timer());
  return next;
}

std::optional<Duration> Lane::untilNextTimer() const {
  const Timestamp next = nextTimer();
  if (next == maxTime) return std::nullopt;
  const Timestamp now = execution_.clock().now();
  return next > now ? next - now : Duration{};
}

}  // namespace weir::detail
