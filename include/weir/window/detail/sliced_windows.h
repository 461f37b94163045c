#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

#include "weir/core/batch.h"
#include "weir/core/key.h"
#include "weir/window/aggregate.h"
#include "weir/window/detail/format_one.h"
#include "weir/window/detail/shard.h"
#include "weir/window/detail/slice_folder.h"
#include "weir/window/detail/slice_history.h"
#include "weir/window/window_result.h"

namespace weir::detail {

/// The first window that a slice is part of. Throws `StateError` if no tuple could have opened it.
std::int64_t firstWindowOf(const TimeWindows& windows, Window slice, bool eachWindowIsASlice);

/// The shard for time windows that fire once, when the watermark reaches their last instant.
/// A tuple is folded into one slice, however many windows hold it.
///
/// While its tables fit the cache, that takes less time than showing the tuple to another core.
/// Once they do not, it asks its host for threads.
template <class T, class KeyOf, class Aggregate>
class SlicedWindows final : public WindowState {
 public:
  using Key = KeyFrom<KeyOf, T>;
  using Tuple = T;
  using Value = ResultOf<Aggregate>;
  static constexpr bool firesOnlyAtEnds = true, firesInSteps = true, usesClock = false;

  /// `emitEmpty` is for a stream without keys.
  SlicedWindows(TimeWindows windows, KeyOf keyOf, Aggregate aggregate, bool emitEmpty)
      : windows_(std::move(windows)),
        aggregate_(std::move(aggregate)),
        emitEmpty_(emitEmpty),
        folder_(windows_, std::move(keyOf), aggregate_) {
    openFrom(firstOpenAt(minTime));
  }

  /// It must be given all the tuples of every batch, or lists of them every time.
  template <class Out>
  void insert(const Batch<T>& batch, OwnTuples own, Out& out) {
    // Between two deadlines no window closes, so the watermarks of those tuples need no look.
    const Timeline& timeline = batch.timeline;
    const auto ownBefore = [&own](std::size_t index) -> std::size_t {
      if (own.areAll()) return index;
      return std::lower_bound(own.indexes.begin(), own.indexes.end(), index) - own.indexes.begin();
    };
    for (std::size_t begin = 0, end = 0; begin < batch.size(); begin = end) {
      advance(timeline.watermarkAt(begin), out);
      const Timestamp* column = timeline.watermarks;
      end = timeline.after < deadline_
                ? batch.size()
                : std::lower_bound(column + begin + 1, column + batch.size(), deadline_) - column;
      fold({batch, own, ownBefore(begin), ownBefore(end), arrivals_, firstOpen_});
      for (const std::size_t index : folder_.late) out.late(index);
      folder_.late.clear();
    }
    arrivals_ += batch.size();
    advance(timeline.after, out);
  }

  const KeyOf& keyOf() const { return folder_.keyOf(); }
  std::string describe() const override { return windows_.describe(); }

  std::size_t openCount() const override { return history_.keyCount() + folder_.slices.keyCount(); }

  Timestamp nextDue() const override {
    if (!history_.empty()) return deadline_;
    const Slice* slice = earliest();
    return slice == nullptr ? maxTime : windows_[std::max(firstOpen_, slice->firstWindow)].last();
  }

  Timestamp nextStep() const override { return deadline_; }

  std::size_t dueCount() const override {
    const Slice* slice = earliest();
    return history_.keyCount() + (slice == nullptr ? 0 : slice->table.size());
  }

  Arrival birthAfter(std::size_t count) const override {
    const Slice* slice = earliest();
    return slice == nullptr || sharesSlices() ? UINT64_MAX : slice->table.birthAfter(count);
  }

  /// Gives the results at `nextDue` of the keys born before `birth`. The rest must follow before
  /// the next tuple.
  template <class Out>
  [[gnu::noinline]] void firePart(Arrival birth, Out& out) {
    Slice& slice = folder_.slices.earliest();
    slice.table.drainBefore(birth, emitter(std::max(firstOpen_, slice.firstWindow), out));
  }

  bool wantsThreads() const override {
    const Slice* slice = earliest();
    return Grows<Aggregate> || eachWindowIsASlice() ||
           (slice != nullptr && slice->table.bytes() >= largeBytes);
  }

  WindowTypes types() const override {
    WindowTypes types = WindowTypes::forKey<Key>();
    types.windows = &windows_;
    types.states[WindowEntry::OpenSlice] =
        WindowTypes::of<State>(format_one::readOpenSlice<Key, State>);
    if constexpr (mergeable) history_.addTypes(types, windows_.overlap());
    return types;
  }

  WindowProgress progress() const override { return {watermark_, arrivals_, hasFired_}; }

  void forEachEntry(const WindowEntry::Visit& visit) override {
    folder_.slices.forEach([&](Slice& slice) {
      slice.table.forEach([&](const Key& key, State& state, Arrival birth) {
        visit({WindowEntry::OpenSlice, &key, &state, {slice.start, slice.end()}, birth});
      });
    });
    if constexpr (mergeable) history_.forEachEntry(visit);
  }

  void resumeAt(const WindowProgress& progress) override {
    watermark_ = progress.watermark;
    arrivals_ = progress.arrivals;
    hasFired_ = progress.hasFired;
    openFrom(firstOpenAt(watermark_));
  }

  void adopt(const WindowEntry& entry) override {
    if (entry.kind == WindowEntry::OpenSlice) {
      folder_.stateIn(sliceOf(entry.window), entry.keyAs<Key>(), entry.birth) =
          entry.takeState<State>();
    } else if constexpr (mergeable) {
      history_.adopt(entry, windows_[firstOpen_].end);
    }
  }

  void finishAdopting() override {
    folder_.slices.forEach([](Slice& slice) { slice.table.sort(); });
    if constexpr (mergeable) history_.finishAdopting();
  }

 private:
  using State = typename Aggregate::State;
  using Folder = SliceFolder<T, KeyOf, Aggregate>;
  using Slice = typename Folder::Slice;
  static constexpr bool mergeable = Mergeable<Aggregate>;

  /// A table of this size is assumed to miss the cache.
  static constexpr std::size_t largeBytes = std::size_t{1} << 20;
  static constexpr Arrival pauseMax = 1 << 24;

  template <class Out>
  void advance(Timestamp watermark, Out& out) {
    watermark_ = std::max(watermark_, watermark);
    if (watermark >= deadline_) fireUpTo(watermark, out);
  }

  void fold(TupleRun<T> run) {
    if (arrivals_ >= nextTry_ && run.own.areAll()) tryNumbering();
    while ((run.begin = folder_.fold(run)) < run.end) {
      folder_.changeTo(Lookup::Hashed);
      // Keys that come and go would have it change back and forth.
      pause_ = std::min(2 * pause_, pauseMax);
      nextTry_ = arrivals_ + pause_;
    }
  }

  bool sharesSlices() const { return mergeable && windows_.overlap(); }
  bool eachWindowIsASlice() const { return !mergeable && windows_.overlap(); }

  void tryNumbering() {
    nextTry_ = arrivals_ + pause_;
    if (folder_.lookup() == Lookup::Hashed && !eachWindowIsASlice() &&
        folder_.canNumber(folder_.slices.keyCount()))
      folder_.changeTo(Lookup::Numbered);
  }

  /// The slice of an entry that is being adopted.
  Slice& sliceOf(Window bounds) {
    Slice& guess = folder_.slices.guesses().at(bounds.start);
    if (guess.holds(bounds.start) && Window{guess.start, guess.end()} == bounds) return guess;
    Slice& slice = folder_.slices.at(bounds, firstWindowOf(windows_, bounds, eachWindowIsASlice()));
    if (!eachWindowIsASlice()) folder_.slices.remember(bounds.start, slice);
    return slice;
  }

  /// Null if none is open.
  const Slice* earliest() const {
    return folder_.slices.empty() ? nullptr : &folder_.slices.earliest();
  }

  std::int64_t firstOpenAt(Timestamp watermark) const {
    return watermark == maxTime ? INT64_MAX : windows_.firstIndex(watermark + tick);
  }

  template <class Out>
  [[gnu::noinline]] void fireUpTo(Timestamp watermark, Out& out) {
    const std::int64_t firstOpen = firstOpenAt(watermark);
    for (std::int64_t index = firstOpen_; index < firstOpen; ++index) {
      const Slice* slice = earliest();
      const std::int64_t next = !history_.empty()  ? index
                                : slice == nullptr ? INT64_MAX
                                                   : std::max(index, slice->firstWindow);
      // Empty windows are emitted as time passes them, but not from here to the end of time.
      const bool filling = emitEmpty_ && hasFired_ && (watermark < maxTime || next < INT64_MAX);
      for (; filling && index < std::min(next, firstOpen); ++index) {
        emitter(index, out)(Key{}, State{}, 0);
      }
      index = next;
      if (index >= firstOpen) break;
      fire(index, out);
      hasFired_ = true;
    }
    openFrom(firstOpen);
  }

  template <class Out>
  auto emitter(std::int64_t index, Out& out) const {
    const Window window = windows_[index];
    // Every earlier window has fired, so no result will have an earlier time.
    const Timestamp watermark = saturatingAdd(window.end, -2 * tick);
    return [=, this, &out](const Key& key, const State& state, Arrival birth) {
      out.result({window, key, aggregate_.result(state)}, {index, 0, birth}, watermark);
    };
  }

  template <class Out>
  void fire(std::int64_t index, Out& out) {
    if constexpr (mergeable) {
      if (windows_.overlap()) {
        // A tuple that was late for its first windows has opened an old slice again.
        for (const Slice* slice; (slice = earliest()) != nullptr && slice->firstWindow <= index;) {
          // The slices of cumulating windows all leave together, so a key keeps them as one.
          const auto add =
              windows_.cumulates()
                  ? history_.adder(aggregate_, windows_[index].start, false)
                  : history_.adder(aggregate_, slice->start, slice->firstWindow == index);
          folder_.slices.closeEarliest().drain(add);
        }
        history_.fire(aggregate_, emitter(index, out));
        history_.dropBefore(aggregate_, windows_[index + 1].start,
                            (index + 1) % windows_.wholeSlides() == 0);
        return;
      }
    }
    folder_.slices.closeEarliest().drain(emitter(index, out));
  }

  void openFrom(std::int64_t index) {
    firstOpen_ = index;
    deadline_ = index == INT64_MAX ? maxTime : windows_[index].last();
  }

  TimeWindows windows_;
  Aggregate aggregate_;
  bool emitEmpty_;

  Folder folder_;
  std::conditional_t<mergeable, SliceHistory<Key, Aggregate>, NoHistory> history_;
  /// The first window that has not fired, and the watermark at which it will.
  std::int64_t firstOpen_ = 0;
  Timestamp deadline_;
  Timestamp watermark_ = minTime;
  Arrival arrivals_ = 0;
  /// When to ask next whether the keys can be numbered, and how many tuples lie between two tries.
  Arrival nextTry_ = 0, pause_ = 1 << 15;
  bool hasFired_ = false;
};

}  // namespace weir::detail
