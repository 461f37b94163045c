#include "io/live/live_reading.h"

namespace weir::detail {

void LiveReading::run() {
  for (alarm.clear(); !stopped_; alarm.clear()) {
    outlet.reopen();
    try {
      return read();
    } catch (const Interrupted&) {
      continue;
    } catch (const CaughtUp&) {
      return;
    }
  }
}

void LiveReading::interrupt() {
  stopped_ = true;
  alarm.ring();
}

void LiveReading::commit(const std::function<void()>& step) {
  ConsistentRegionContext* const region = owner.consistentRegion();
  if (const ConsistentRegionPermit permit(region); !alarm.rung()) {
    const std::int64_t before = outlet.delivery.number;
    try {
      step();
    } catch (const Error&) {
      // The rows before a bad one are not at fault.
      outlet.flush();
      throw;
    }
    outlet.flush();
    sinceCut_ += outlet.delivery.number - before;
    if (region == nullptr || !region->isTriggerOperator() || sinceCut_ < cutAfter_) return;
    sinceCut_ = 0;
    if (region->makeConsistent()) return;
  }
  // Thrown through the permit, it would reset the region.
  throw Interrupted{};
}

void LiveReading::awaitCut() {
  ConsistentRegionContext* const region = owner.consistentRegion();
  if (region == nullptr) return;
  if (const ConsistentRegionPermit permit(region); !alarm.rung()) {
    region->cutSoon();
    if (region->makeConsistent()) return;
  }
  throw Interrupted{};
}

void LiveReading::pass(RecordStream& records, const std::function<void()>& note) {
  while (!outlet.closed() && records.await()) {
    commit([&] {
      records.deliver(outlet);
      note();
    });
  }
}

}  // namespace weir::detail
