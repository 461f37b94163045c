#include "runtime/time/stray_times.h"

#include <algorithm>
#include <deque>
#include <utility>
#include <vector>

#include "runtime/time/time_probe.h"

namespace weir::detail {
namespace {

/// Calls `take` with each known time, until that returns false or the input fails.
void forEachTime(Fetcher& fetcher, const auto& take) {
  while (const FetchedBatch* fetched = fetcher.next()) {
    for (const Timestamp time : std::span(fetched->result.timeline.times, fetched->result.size)) {
      if (time != minTime && !take(time)) return;
    }
    if (fetched->error) return;
  }
}

}  // namespace

StrayTimes::StrayTimes(std::function<std::unique_ptr<Fetcher>()> read,
                       const EventTimeOptions& options)
    : read_(std::move(read)), options_(options) {
  constexpr std::size_t sampleSize = 5;
  std::vector<Timestamp> times;
  forEachTime(*read_(), [&](Timestamp time) {
    times.push_back(time);
    return times.size() < sampleSize;
  });
  if (times.empty()) return;
  std::ranges::sort(times);
  start_ = times[(times.size() - 1) / 2];
  firstWatermark_ = watermarkAfter(times.front(), options_);
}

bool StrayTimes::contains(Timestamp time, Timestamp watermark) {
  const Timestamp reached = std::max(start_, saturatingAdd(watermark, options_.lag));
  Timestamp bound = saturatingAdd(reached, std::chrono::years(1));
  if (reached < nextStart_) bound = std::min(bound, nextStart_);
  if (time <= bound) return false;
  if (bound != bound_ && !times_.contains(time)) findBeyond(bound);
  return times_.contains(time);
}

void StrayTimes::findBeyond(Timestamp bound) {
  constexpr std::size_t witnessesMax = 4096;
  bound_ = bound;
  std::deque<Timestamp> pending;
  // How many of the pending times are within the bound.
  std::size_t within = 0;
  const auto judgeFirst = [&] {
    const Timestamp time = pending.front();
    pending.pop_front();
    if (time <= bound) {
      --within;
    } else if (within > 0 && 2 * within >= pending.size()) {
      const Timestamp lateUpTo = std::min(bound, watermarkAfter(time, options_));
      const auto late = std::ranges::count_if(pending, [=](Timestamp t) { return t <= lateUpTo; });
      if (2 * late >= std::ssize(pending)) times_.insert(time);
    }
  };
  forEachTime(*read_(), [&](Timestamp time) {
    pending.push_back(time);
    if (time <= bound) ++within;
    if (pending.size() <= witnessesMax) return true;
    judgeFirst();
    // Otherwise the partition has left the bound behind for good.
    return within > 0;
  });
  while (!pending.empty()) judgeFirst();
}

}  // namespace weir::detail
