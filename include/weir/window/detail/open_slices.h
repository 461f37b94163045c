#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "weir/core/detail/ordered_table.h"
#include "weir/window/time_windows.h"

namespace weir::detail {

inline std::uint64_t bitsOf(Timestamp time) {
  return static_cast<std::uint64_t>(time.time_since_epoch().count());
}

/// With a lag of up to a slide, tuples go to no more slices than this at a time.
inline constexpr std::size_t recentSlices = 3;

/// The stretches of time that are still collecting tuples, each with a table of states by key.
template <class Key, class State>
class OpenSlices {
 public:
  struct Slice {
    Timestamp start;
    /// Zero while the slice is spare, so that it holds no time.
    std::uint64_t ticks = 0;
    OrderedTable<Key, State> table;
    /// The index of the first window that the slice is part of.
    std::int64_t firstWindow = 0;

    /// Slices close in this order.
    std::pair<std::int64_t, Timestamp> place() const { return {firstWindow, start}; }
    Timestamp end() const {
      return Timestamp(Duration(static_cast<std::int64_t>(bitsOf(start) + ticks)));
    }
    bool holds(Timestamp time) const { return bitsOf(time) - bitsOf(start) < ticks; }
  };

  /// A power of two of ticks, no longer than a slide, so it seldom touches more than two slices.
  struct alignas(32) Bucket {
    Timestamp boundary;
    std::array<Slice*, 2> slices;
  };

  explicit OpenSlices(Duration slide)
      : shift_(63 - std::countl_zero(static_cast<std::uint64_t>(slide.count()))) {
    forgetBuckets();
  }

  bool empty() const { return open_.empty(); }
  std::size_t size() const { return open_.size(); }
  void forEach(const auto& visit) {
    for (const auto& [place, slice] : open_) visit(*slice);
  }
  std::size_t keyCount() const {
    std::size_t count = 0;
    for (const auto& [place, slice] : open_) count += slice->table.size();
    return count;
  }
  Slice& earliest() const { return *open_.begin()->second; }

  /// A copy of what a loop needs to guess, which its stores cannot be feared to change.
  struct Guesses {
    const Bucket* buckets;
    int shift;

    /// The slice that was last `remember`ed for a time near this one. It is most likely the right
    /// one, and is found without a division or a branch, however the times jump between slices.
    Slice& at(Timestamp time) const {
      const Bucket& bucket = buckets[(bitsOf(time) >> shift) % bucketCount];
      return *bucket.slices[time >= bucket.boundary];
    }
  };
  Guesses guesses() const { return {buckets_.data(), shift_}; }

  void remember(Timestamp time, Slice& slice) {
    const bool startsWithin = bitsOf(slice.start) >> shift_ == bitsOf(time) >> shift_;
    Bucket& bucket = buckets_[bucketOf(time)];
    bucket.boundary = startsWithin ? slice.start : slice.end();
    bucket.slices[startsWithin] = &slice;
  }

  /// The latest slices that were given to `noteRecent`. Some may have closed, and hold no time.
  const std::array<Slice*, recentSlices>& recent() const { return recent_; }

  void noteRecent(Slice& slice) {
    if (std::find(recent_.begin(), recent_.end(), &slice) != recent_.end()) return;
    *std::min_element(recent_.begin(), recent_.end(), [](const Slice* a, const Slice* b) {
      return std::pair(a->ticks > 0, a->start) < std::pair(b->ticks > 0, b->start);
    }) = &slice;
  }

  /// The slice with these bounds, opened if need be.
  Slice& at(Window bounds, std::int64_t firstWindow) {
    const auto place = open_.try_emplace({firstWindow, bounds.start}).first;
    std::unique_ptr<Slice>& slice = place->second;
    if (slice) return *slice;
    if (spare_.empty()) {
      slice = std::make_unique<Slice>();
    } else {
      slice = std::move(spare_.back());
      spare_.pop_back();
    }
    // Growing takes a tenth of the time of a slice with many keys, and its neighbour has as many.
    if (place != open_.begin()) slice->table.expect(std::prev(place)->second->table.size());
    slice->start = bounds.start;
    slice->ticks = bitsOf(bounds.end) - bitsOf(bounds.start);
    slice->firstWindow = firstWindow;
    return *slice;
  }

  /// Returns its table, which the caller must drain before it opens or closes another.
  OrderedTable<Key, State>& closeEarliest() {
    if (spare_.size() == sparesMax) {
      spare_.resize(sparesMax / 2);
      forgetBuckets();
    }
    Slice& slice = *spare_.emplace_back(std::move(open_.extract(open_.begin()).mapped()));
    slice.ticks = 0;
    return slice.table;
  }

 private:
  static constexpr std::size_t sparesMax = 8, bucketCount = 256;

  std::size_t bucketOf(Timestamp time) const { return (bitsOf(time) >> shift_) % bucketCount; }
  void forgetBuckets() {
    buckets_.fill({{}, {none_.get(), none_.get()}});
    recent_.fill(none_.get());
  }

  std::array<Bucket, bucketCount> buckets_{};
  std::array<Slice*, recentSlices> recent_{};
  std::unique_ptr<Slice> none_ = std::make_unique<Slice>();
  std::map<std::pair<std::int64_t, Timestamp>, std::unique_ptr<Slice>> open_;
  std::vector<std::unique_ptr<Slice>> spare_;
  int shift_;
};

}  // namespace weir::detail
