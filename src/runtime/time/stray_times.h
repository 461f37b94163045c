#pragma once

#include <functional>
#include <memory>
#include <set>

#include "runtime/source/fetcher.h"
#include "weir/runtime/event_time_options.h"

namespace weir::detail {

/// Finds the wrong times of one partition, for a merge that cannot try the steps ahead of
/// `eventTime`. Such a step may be there to drop them, so they must not put off the partition.
///
/// A time is stray if it lies beyond the start of the next partition, or a year ahead, and most of
/// the tuples that follow are back before that bound and would be late by it.
class StrayTimes {
 public:
  /// `read` gives the partition's tuples from its beginning, with their estimated times.
  StrayTimes(std::function<std::unique_ptr<Fetcher>()> read, const EventTimeOptions& options);

  /// About when the partition starts, even if its very first time is wrong.
  Timestamp start() const { return start_; }
  /// The watermark at which to open it.
  Timestamp firstWatermark() const { return firstWatermark_; }

  void setNextStart(Timestamp time) { nextStart_ = time; }

  /// For the tuple that follows `watermark`. It may read the partition.
  bool contains(Timestamp time, Timestamp watermark);

 private:
  void findBeyond(Timestamp bound);

  std::function<std::unique_ptr<Fetcher>()> read_;
  const EventTimeOptions& options_;
  Timestamp start_ = minTime, firstWatermark_ = minTime, nextStart_ = maxTime;
  /// Of the last search.
  Timestamp bound_ = minTime;
  std::set<Timestamp> times_;
};

}  // namespace weir::detail
