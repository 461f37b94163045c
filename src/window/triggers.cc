#include "weir/window/triggers.h"

#include "weir/core/error.h"
#include "window/checks.h"

namespace weir {
namespace {

Duration checkedInterval(Duration interval) {
  return detail::checkedPositive("a trigger's interval", interval);
}

std::optional<Timestamp> earliestOf(std::span<const std::optional<Timestamp>> times) {
  std::optional<Timestamp> earliest;
  for (const std::optional<Timestamp>& time : times) {
    if (time && (!earliest || *time < *earliest)) earliest = time;
  }
  return earliest;
}

}  // namespace

CountTrigger::CountTrigger(std::int64_t count) : count_(count) {
  if (count < 1)
    throw UsageError("a trigger's count must be positive, not " + std::to_string(count));
}

std::string CountTrigger::describe() const {
  return "CountTrigger(" + std::to_string(count_) + ")";
}

std::string ContinuousEventTimeTrigger::describe() const {
  return "ContinuousEventTimeTrigger(" + toString(interval_) + ")";
}

std::string ContinuousProcessingTimeTrigger::describe() const {
  return "ContinuousProcessingTimeTrigger(" + toString(interval_) + ")";
}

ContinuousEventTimeTrigger::ContinuousEventTimeTrigger(Duration interval)
    : interval_(checkedInterval(interval)) {}

void ContinuousEventTimeTrigger::arm(Timestamp from, Window window, Context& context) const {
  // At the end of the stream, a window without end would step through every interval there is.
  const bool endless = context.watermark() == maxTime && window.last() == maxTime;
  context.state() = endless ? maxTime : std::min(saturatingAdd(from, interval_), window.last());
  context.setEventTimer(*context.state());
}

TriggerResult ContinuousEventTimeTrigger::onEventTime(Timestamp time, Window window,
                                                      Context& context) const {
  if (time == window.last()) return TriggerResult::Fire;
  if (time != context.state()) return TriggerResult::Continue;
  arm(time, window, context);
  return TriggerResult::Fire;
}

void ContinuousEventTimeTrigger::onMerge(Window, std::span<const State> absorbed,
                                         Context& context) const {
  context.state() = earliestOf(absorbed);
  if (context.state()) context.setEventTimer(*context.state());
}

void ContinuousEventTimeTrigger::clear(Window, Context& context) const {
  if (const State next = std::exchange(context.state(), {})) context.deleteEventTimer(*next);
}

ContinuousProcessingTimeTrigger::ContinuousProcessingTimeTrigger(Duration interval)
    : interval_(checkedInterval(interval)) {}

// From the present, so that a job that was held up fires once, and not once for each interval
// missed.
void ContinuousProcessingTimeTrigger::arm(Context& context) const {
  const Timestamp now = context.now();
  if (now == minTime) {
    throw UsageError("a processing-time trigger needs the time: call advanceClock before insert");
  }
  context.state() = saturatingAdd(now - now.time_since_epoch() % interval_, interval_);
  context.setProcessingTimer(*context.state());
}

TriggerResult ContinuousProcessingTimeTrigger::onProcessingTime(Timestamp time, Window,
                                                                Context& context) const {
  if (time != context.state()) return TriggerResult::Continue;
  if (context.now() != maxTime) arm(context);
  return TriggerResult::Fire;
}

void ContinuousProcessingTimeTrigger::onMerge(Window, std::span<const State> absorbed,
                                              Context& context) const {
  context.state() = earliestOf(absorbed);
  if (context.state()) context.setProcessingTimer(*context.state());
}

void ContinuousProcessingTimeTrigger::clear(Window, Context& context) const {
  if (const State next = std::exchange(context.state(), {})) context.deleteProcessingTimer(*next);
}

}  // namespace weir
