#include "weir/operators/beacon.h"

#include <algorithm>

namespace weir::detail {

OperatorModel beaconModel(const BeaconOptions& options) {
  OperatorModel model = sourceModel(OutputPunctuation::Generating);
  if (options.iterations) {
    model.inputKind = options.period > Duration{} ? InputKind::Paced : InputKind::Stored;
  }
  return model;
}

BeaconSchedule::BeaconSchedule(const BeaconOptions& options)
    : options_(options), pacer_(static_cast<double>(options.period.count()), {}) {
  if (options.period < Duration{} || options.initDelay < Duration{}) {
    throw UsageError("a beacon's period and initDelay cannot be negative");
  }
}

BeaconSchedule::Turn BeaconSchedule::take(Timestamp now, std::size_t room) {
  if (ended_) return {};
  if (!start_) start_ = saturatingAdd(now, options_.initDelay);
  if (now < *start_) return {.next = *start_};

  const std::uint64_t last = std::max(next_, options_.iterations.value_or(UINT64_MAX));
  const std::uint64_t perCut = options_.triggerCount;
  std::uint64_t count = std::min<std::uint64_t>(room, last - next_);
  if (perCut > 0) count = std::min(count, perCut - next_ % perCut);

  Turn turn{.begin = next_, .next = now};
  if (options_.period == Duration{}) {
    next_ += count;
  } else {
    for (; count > 0 && pacer_.due() <= now; --count, ++next_) pacer_.take(now);
    turn.next = pacer_.due();
  }
  turn.end = next_;
  ended_ = turn.windowMarker = next_ == last;
  // The end of the stream makes a cut of its own.
  turn.cut = !ended_ && perCut > 0 && turn.end > turn.begin && next_ % perCut == 0;
  if (ended_) turn.next = maxTime;
  return turn;
}

std::string BeaconSchedule::unsent() const {
  if (options_.iterations <= next_) return {};
  return "the iterations from " + std::to_string(next_) + " on";
}

void BeaconSchedule::checkpoint(Checkpoint& checkpoint) {
  checkpoint << pacer_ << start_ << next_ << ended_;
}

void BeaconSchedule::reset(Checkpoint& checkpoint) {
  checkpoint >> pacer_ >> start_ >> next_ >> ended_;
}

void BeaconSchedule::resetToInitialState() { *this = BeaconSchedule(options_); }

}  // namespace weir::detail
