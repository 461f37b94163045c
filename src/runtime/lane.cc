#include "runtime/lane.h"

#include "runtime/execution.h"
#include "runtime/node.h"
#include "runtime/region/recovery.h"
#include "runtime/topology.h"

namespace weir::detail {

Lane::Lane(Execution& execution)
    : execution_(execution), mailbox_(execution, execution.batchSize()) {}

void Lane::run() {
  claim();
  Recovery* const recovery = this == &execution_.firstLane() ? execution_.recovery() : nullptr;
  while (!execution_.stopping()) {
    if (recovery != nullptr) recovery->poll();
    if (step()) continue;
    if (recovery != nullptr) {
      rest(*recovery);
    } else {
      mailbox_.sleep(until(nextTimer()));
    }
  }
}

bool Lane::step() {
  mailbox_.deliver();
  fireTimers();
  return pollSources();
}

/// The lane that leads the regions stays active, so that it can see when all else is done. A
/// region's period does not keep the job alive.
void Lane::rest(Recovery& recovery) {
  const Timestamp timer = nextTimer();
  const bool spent = std::none_of(sources_.begin(), sources_.end(), [](const PolledSource& source) {
    return source.node->producing();
  });
  // Whoever posts is active until it has, so the order of the two looks matters.
  if (spent && timer == maxTime && execution_.aloneActive() && mailbox_.empty() &&
      recovery.finish()) {
    return execution_.halt();
  }
  mailbox_.sleep(until(std::min(timer, recovery.nextTime())).value_or(Duration::max()));
}

void Lane::addSource(Node& node) {
  sources_.push_back({&node, node.isSource() ? nearestTimedOutput(node) : nullptr});
}

/// A source that is ahead in event time mostly sits out, or the windows that it shares with a
/// slower one would pile up. It still has a turn now and then, since the slower one may be endless.
bool Lane::pollSources() {
  // What a host has handed to a source before a stop belongs in the last cut.
  const auto ready = [stopAsked = execution_.stopAsked()](const PolledSource& source) {
    return source.node->producing() && source.node->running() &&
           (!stopAsked || source.node->model().submitters == Submitters::AnyThread);
  };
  constexpr std::size_t roundsPerFullRound = 256;
  Timestamp least = maxTime;
  if (rounds_++ % roundsPerFullRound != 0) {
    for (const PolledSource& source : sources_) {
      if (source.timed != nullptr && ready(source))
        least = std::min(least, source.timed->watermark.load());
    }
  }
  bool any = false;
  // NOLINTNEXTLINE(modernize-loop-convert): a hook may add to the list.
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    const PolledSource source = sources_[i];
    if (!ready(source)) continue;
    any = true;
    if (source.timed == nullptr || source.timed->watermark.load() <= least) source.node->produce();
  }
  return any;
}

void Lane::fireTimers() {
  // NOLINTNEXTLINE(modernize-loop-convert): a timer's handler may add to the list.
  for (std::size_t i = 0; i < timed_.size(); ++i) timed_[i]->fireTimerIfDue();
}

void Lane::settle() {
  while (mailbox_.deliver() || until(nextTimer()) == Duration{}) fireTimers();
}

Timestamp Lane::nextTimer() const {
  Timestamp next = maxTime;
  for (const Node* node : timed_) next = std::min(next, node->timer());
  return next;
}

std::optional<Duration> Lane::until(Timestamp next) const {
  if (next == maxTime) return std::nullopt;
  const Timestamp now = execution_.clock().now();
  return next > now ? next - now : Duration{};
}

}  // namespace weir::detail
