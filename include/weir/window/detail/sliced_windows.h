#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <type_traits>
#include <utility>

#include "weir/core/batch.h"
#include "weir/core/key.h"
#include "weir/window/aggregate.h"
#include "weir/window/detail/key_of.h"
#include "weir/window/detail/open_slices.h"
#include "weir/window/detail/partition.h"
#include "weir/window/detail/slice_history.h"
#include "weir/window/window_result.h"

namespace weir::detail {

/// The partition for time windows that fire once, when the watermark reaches their last instant.
/// A tuple is folded into one slice, however many windows hold it. If the windows overlap and the
/// aggregate cannot merge, each window is a slice of its own and takes the tuple separately.
template <class T, class KeyOf, class Aggregate>
class SlicedWindows : public WithoutClock {
 public:
  using Key = KeyFrom<KeyOf, T>;
  using Tuple = T;
  using Value = ResultOf<Aggregate>;

  /// `emitEmpty` is for a stream without keys.
  SlicedWindows(TimeWindows windows, KeyOf keyOf, Aggregate aggregate, KeyShare share,
                bool emitEmpty)
      : windows_(std::move(windows)),
        keyOf_(std::move(keyOf)),
        aggregate_(std::move(aggregate)),
        share_(share),
        emitEmpty_(emitEmpty),
        slices_(windows_.slide()) {
    openFrom(windows_.firstIndex(minTime + tick));
  }

  template <class Out>
  void insert(const Batch<T>& batch, Out& out) {
    // Between two deadlines no window closes, so the watermarks of those tuples need no look.
    const Timeline& timeline = batch.timeline;
    for (std::size_t begin = 0, end = 0; begin < batch.size(); begin = end) {
      advance(timeline.watermarkAt(begin), out);
      const Timestamp* column = timeline.watermarks;
      end = timeline.after < deadline_
                ? batch.size()
                : std::lower_bound(column + begin + 1, column + batch.size(), deadline_) - column;
      if (share_.count == 1) {
        fold(batch, end - begin, [begin](std::size_t i) { return begin + i; }, out);
      } else {
        foldOwned(batch, begin, end, out);
      }
    }
    arrivals_ += batch.size();
    advance(timeline.after, out);
  }

  template <class Out>
  void advance(Timestamp watermark, Out& out) {
    if (watermark >= deadline_) fireUpTo(watermark, out);
  }

  std::size_t openCount() const { return slices_.keyCount() + history_.keyCount(); }
  Timestamp nextDue() const {
    if (!history_.empty()) return deadline_;
    if (slices_.empty()) return maxTime;
    return windows_[std::max(firstOpen_, slices_.earliest().firstWindow)].last();
  }

  std::string describe() const { return windows_.describe(); }

  void save(Checkpoint& checkpoint) const {
    checkpoint << firstOpen_ << arrivals_ << hasFired_;
    slices_.save(checkpoint);
    history_.save(checkpoint);
  }

  void absorb(Checkpoint& checkpoint) {
    openFrom(checkpoint.take<std::int64_t>());
    checkpoint >> arrivals_ >> hasFired_;
    slices_.absorb(checkpoint, share_);
    history_.absorb(checkpoint, share_);
  }

 private:
  using State = typename Aggregate::State;
  using Slice = typename OpenSlices<Key, State>::Slice;
  static constexpr bool mergeable = Mergeable<Aggregate>;

  /// Tables past this size are assumed to miss the cache.
  static constexpr std::size_t prefetchFromBytes = 1 << 20;
  static constexpr std::size_t prefetchDistance = 24;

  template <class Out>
  void foldOwned(const Batch<T>& batch, std::size_t begin, std::size_t end, Out& out) {
    std::array<std::size_t, 1024> owned;
    const KeyShare share = share_;
    while (begin < end) {
      std::size_t count = 0;
      for (const std::size_t stop = std::min(end, begin + owned.size()); begin < stop; ++begin) {
        owned[count] = begin;
        count += share.owns(hashKey(std::invoke(keyOf_, batch[begin])));
      }
      fold(batch, count, [&owned](std::size_t i) { return owned[i]; }, out);
    }
  }

  /// Adds the tuples `indexAt(0)` to `indexAt(count - 1)` of the batch.
  template <class IndexAt, class Out>
  void fold(const Batch<T>& batch, std::size_t count, IndexAt indexAt, Out& out) {
    if (count == 0) return;
    const T* const tuples = batch.tuples.data();
    const Timestamp* const times = batch.timeline.times;
    const Arrival firstArrival = arrivals_;
    const auto add = [&](std::size_t index) __attribute__((always_inline)) {
      Slice& slice = slices_.guess(times[index]);
      if (slice.holds(times[index])) [[likely]] {
        addToSlice(slice, tuples[index], firstArrival + index);
      } else {
        addSlowly(batch, index, out);
      }
    };
    if (slices_.guess(times[indexAt(0)]).table.bytes() < prefetchFromBytes) {
      for (std::size_t i = 0; i < count; ++i) add(indexAt(i));
      return;
    }
    for (std::size_t i = 0; i < count + prefetchDistance; ++i) {
      if (i < count) {
        const std::size_t index = indexAt(i);
        slices_.guess(times[index]).table.prefetch(hashKey(std::invoke(keyOf_, tuples[index])));
      }
      if (i >= prefetchDistance) add(indexAt(i - prefetchDistance));
    }
  }

  [[gnu::always_inline]] void addToSlice(Slice& slice, const T& tuple, Arrival arrival) {
    const auto& key = std::invoke(keyOf_, tuple);
    addTo(aggregate_, slice.table.at(key, hashKey(key), arrival), tuple, arrival);
  }

  template <class Out>
  [[gnu::noinline]] void addSlowly(const Batch<T>& batch, std::size_t index, Out& out) {
    const Timestamp time = batch.timeline.times[index];
    const std::int64_t first = windows_.firstIndex(time);
    const std::int64_t last = windows_.lastIndex(time);
    if (std::max(first, firstOpen_) > last) {
      // In a gap between windows, a tuple is late only if it is behind the watermark.
      if (time <= batch.timeline.watermarkAt(index)) out.late(index);
    } else if (mergeable || !windows_.overlap()) {
      Slice& slice = slices_.at(windows_.sliceAt(time), first);
      slices_.remember(time, slice);
      addToSlice(slice, batch[index], arrivals_ + index);
    } else {
      for (std::int64_t window = std::max(first, firstOpen_); window <= last; ++window) {
        addToSlice(slices_.at(windows_[window], window), batch[index], arrivals_ + index);
      }
    }
  }

  template <class Out>
  [[gnu::noinline]] void fireUpTo(Timestamp watermark, Out& out) {
    const std::int64_t firstOpen =
        watermark == maxTime ? INT64_MAX : windows_.firstIndex(watermark + tick);
    for (std::int64_t index = firstOpen_; index < firstOpen; ++index) {
      const std::int64_t next = !history_.empty() ? index
                                : slices_.empty() ? INT64_MAX
                                                  : std::max(index, slices_.earliest().firstWindow);
      // Empty windows are emitted as time passes them, but not from here to the end of time.
      const bool filling = emitEmpty_ && hasFired_ && (watermark < maxTime || next < INT64_MAX);
      for (; filling && index < std::min(next, firstOpen); ++index) {
        emit(index, windows_[index], Key{}, State{}, 0, out);
      }
      index = next;
      if (index >= firstOpen) break;
      fire(index, out);
      hasFired_ = true;
    }
    openFrom(firstOpen);
  }

  template <class Out>
  void emit(std::int64_t index, Window window, const Key& key, const State& state, Arrival birth,
            Out& out) const {
    // Every earlier window has fired, so no result will have an earlier time.
    const Timestamp watermark = saturatingAdd(window.end, -2 * tick);
    out.result({window, key, aggregate_.result(state)}, {index, {}, birth, watermark});
  }

  template <class Out>
  void fire(std::int64_t index, Out& out) {
    const auto emitKey = [&, window = windows_[index]](const Key& key, const State& state,
                                                       Arrival birth) {
      emit(index, window, key, state, birth, out);
    };
    if constexpr (mergeable) {
      if (windows_.overlap()) {
        // A tuple that was late for its first windows has opened an old slice again.
        while (!slices_.empty() && slices_.earliest().firstWindow <= index) {
          slices_.closeEarliest(history_.adder(aggregate_, slices_.earliest().start));
        }
        history_.fire(aggregate_, windows_[index + 1].start, emitKey);
        return;
      }
    }
    slices_.closeEarliest(emitKey);
  }

  void openFrom(std::int64_t index) {
    firstOpen_ = index;
    deadline_ = index == INT64_MAX ? maxTime : windows_[index].last();
  }

  TimeWindows windows_;
  KeyOf keyOf_;
  Aggregate aggregate_;
  KeyShare share_;
  bool emitEmpty_;

  OpenSlices<Key, State> slices_;
  std::conditional_t<mergeable, SliceHistory<Key, Aggregate>, NoHistory> history_;
  /// The first window that has not fired, and the watermark at which it will.
  std::int64_t firstOpen_ = 0;
  Timestamp deadline_;
  Arrival arrivals_ = 0;
  bool hasFired_ = false;
};

}  // namespace weir::detail
