#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/core/batch.h"
#include "weir/core/key.h"
#include "weir/window/aggregate.h"
#include "weir/window/detail/shard.h"
#include "weir/window/detail/slice_folder.h"
#include "weir/window/detail/slice_history.h"
#include "weir/window/window_result.h"

namespace weir::detail {

/// The shard for time windows that fire once, when the watermark reaches their last instant.
/// A tuple is folded into one slice, however many windows hold it.
///
/// While its tables fit the cache, that takes less time than showing the tuple to another core.
/// Once they do not, it shares its keys among its host's threads, with a folder for each.
template <class T, class KeyOf, class Aggregate>
class SlicedWindows : public WithoutClock, public SharesItself {
 public:
  using Key = KeyFrom<KeyOf, T>;
  using Tuple = T;
  using Value = ResultOf<Aggregate>;
  static constexpr bool firesOnlyAtEnds = true;

  /// `emitEmpty` is for a stream without keys.
  SlicedWindows(TimeWindows windows, KeyOf keyOf, Aggregate aggregate, KeyShare share,
                bool emitEmpty)
      : windows_(std::move(windows)), aggregate_(std::move(aggregate)), emitEmpty_(emitEmpty) {
    folders_.emplace_back(windows_, std::move(keyOf), aggregate_, share, Lookup::Hashed);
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
      fold({batch, begin, end, arrivals_, firstOpen_}, out);
    }
    arrivals_ += batch.size();
    advance(timeline.after, out);
  }

  template <class Out>
  void advance(Timestamp watermark, Out& out) {
    if (watermark >= deadline_) fireUpTo(watermark, out);
  }

  std::size_t openCount() const {
    std::size_t count = history_.keyCount();
    for (const Folder& folder : folders_) count += folder.slices.keyCount();
    return count;
  }

  Timestamp nextDue() const {
    if (!history_.empty()) return deadline_;
    const Slice* slice = earliest();
    return slice == nullptr ? maxTime : windows_[std::max(firstOpen_, slice->firstWindow)].last();
  }

  const KeyOf& keyOf() const { return folders_.front().keyOf(); }
  std::string describe() const { return windows_.describe(); }

  void save(Checkpoint& checkpoint) const {
    checkpoint << firstOpen_ << arrivals_ << hasFired_ << folders_.size();
    for (const Folder& folder : folders_) folder.slices.save(checkpoint);
    history_.save(checkpoint);
  }

  /// Before the first `insert`.
  void absorb(Checkpoint& checkpoint) {
    const auto firstOpen = checkpoint.take<std::int64_t>();
    checkLoaded(firstOpen >= windows_.firstIndex(minTime + tick) &&
                (firstOpen <= windows_.firstIndex(maxTime) || firstOpen == INT64_MAX));
    openFrom(firstOpen);
    checkpoint >> arrivals_ >> hasFired_;
    Folder& folder = folders_.front();
    for (auto left = checkpoint.take<std::size_t>(); left > 0; --left) {
      folder.slices.absorb(checkpoint, folder.share(), [this](Window bounds, std::int64_t first) {
        return isSlice(bounds, first);
      });
    }
    history_.absorb(checkpoint, folder.share(),
                    windows_.overlap() ? windows_[firstOpen_].end : minTime);
  }

 private:
  using State = typename Aggregate::State;
  using Folder = SliceFolder<T, KeyOf, Aggregate>;
  using Slice = typename Folder::Slice;
  using Table = typename Folder::Table;
  static constexpr bool mergeable = Mergeable<Aggregate>;

  /// A table of this size is assumed to miss the cache.
  static constexpr std::size_t largeBytes = std::size_t{1} << 20;
  static constexpr Arrival pauseMax = 1 << 24;

  template <class Out>
  void fold(Stretch<T> stretch, Out& out) {
    if constexpr (LendsThreads<Out> && !std::is_same_v<Key, NoKey>) {
      if (out.threads() > 1 && isWorthSharing(stretch)) regroup(out.threads(), Lookup::Hashed);
      if (folders_.size() > 1) {
        out.parallelFor(folders_.size(), stretch.end - stretch.begin,
                        [&](std::size_t i) { folders_[i].fold(stretch); });
        return reportLate(out);
      }
    }
    if (arrivals_ >= nextTry_) tryNumbering();
    stretch.begin = folders_.front().fold(stretch);
    if (stretch.begin < stretch.end) {
      reportLate(out);
      regroup(1, Lookup::Hashed);
      folders_.front().fold(stretch);
      // Keys that come and go would have it change back and forth.
      pause_ = std::min(2 * pause_, pauseMax);
      nextTry_ = arrivals_ + pause_;
    }
    reportLate(out);
  }

  void reportLate(auto& out) {
    for (Folder& folder : folders_) {
      for (const std::size_t index : folder.late) out.late(index);
      folder.late.clear();
    }
  }

  bool eachWindowIsASlice() const { return !mergeable && windows_.overlap(); }

  /// Whether a tuple could have opened such a slice.
  bool isSlice(Window bounds, std::int64_t firstWindow) const {
    if (bounds.start >= bounds.end) return false;
    if (eachWindowIsASlice()) return bounds == windows_[firstWindow];
    const Timestamp time = bounds.end - tick;
    return bounds == windows_.sliceAt(time) && firstWindow == windows_.firstIndex(time);
  }

  bool isWorthSharing(const Stretch<T>& stretch) const {
    const Folder& folder = folders_.front();
    const Slice& slice = folder.slices.guesses().at(stretch.batch.timeline.times[stretch.begin]);
    return folder.share().count == 1 &&
           (Grows<Aggregate> || eachWindowIsASlice() || slice.table.bytes() >= largeBytes);
  }

  void tryNumbering() {
    const Folder& folder = folders_.front();
    nextTry_ = arrivals_ + pause_;
    if (folder.lookup() == Lookup::Hashed && folder.share().count == 1 && !eachWindowIsASlice() &&
        folder.canNumber(folder.slices.keyCount()))
      regroup(1, Lookup::Numbered);
  }

  /// Moves the slices of a lone folder to `count` new ones.
  [[gnu::noinline]] void regroup(std::size_t count, Lookup lookup) {
    Folder whole = std::move(folders_.front());
    folders_.clear();
    for (std::size_t i = 0; i < count; ++i) folders_.push_back(whole.with({i, count}, lookup));
    while (!whole.slices.empty()) {
      const Slice& from = whole.slices.earliest();
      const Window bounds{from.start, from.end()};
      closing_ = {&whole.slices.closeEarliest()};
      Table::drain(closing_, [&](const Key& key, State& state, Arrival birth) {
        Folder& owner = folders_[KeyShare::ownerOf(hashKey(key), count)];
        owner.stateIn(owner.slices.at(bounds, from.firstWindow), key, birth) = std::move(state);
      });
    }
  }

  /// Null if none is open.
  const Slice* earliest() const {
    const Slice* first = nullptr;
    for (const Folder& folder : folders_) {
      if (folder.slices.empty()) continue;
      const Slice& slice = folder.slices.earliest();
      if (first == nullptr || slice.place() < first->place()) first = &slice;
    }
    return first;
  }

  /// Calls `visit(key, state, birth)` for each key of the earliest slice, and closes the slice.
  template <class Visit>
  void closeEarliest(const Visit& visit) {
    const auto place = earliest()->place();
    closing_.clear();
    for (Folder& folder : folders_) {
      if (!folder.slices.empty() && folder.slices.earliest().place() == place)
        closing_.push_back(&folder.slices.closeEarliest());
    }
    Table::drain(closing_, visit);
  }

  template <class Out>
  [[gnu::noinline]] void fireUpTo(Timestamp watermark, Out& out) {
    const std::int64_t firstOpen =
        watermark == maxTime ? INT64_MAX : windows_.firstIndex(watermark + tick);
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
      out.result({window, key, aggregate_.result(state)}, {index, {}, birth, watermark});
    };
  }

  template <class Out>
  void fire(std::int64_t index, Out& out) {
    if constexpr (mergeable) {
      if (windows_.overlap()) {
        // A tuple that was late for its first windows has opened an old slice again.
        for (const Slice* slice; (slice = earliest()) != nullptr && slice->firstWindow <= index;) {
          closeEarliest(history_.adder(aggregate_, slice->start, slice->firstWindow == index));
        }
        history_.fire(aggregate_, emitter(index, out));
        history_.dropBefore(aggregate_, windows_[index + 1].start,
                            (index + 1) % windows_.wholeSlides() == 0);
        return;
      }
    }
    closeEarliest(emitter(index, out));
  }

  void openFrom(std::int64_t index) {
    firstOpen_ = index;
    deadline_ = index == INT64_MAX ? maxTime : windows_[index].last();
  }

  TimeWindows windows_;
  Aggregate aggregate_;
  bool emitEmpty_;

  std::vector<Folder> folders_;
  std::vector<Table*> closing_;
  std::conditional_t<mergeable, SliceHistory<Key, Aggregate>, NoHistory> history_;
  /// The first window that has not fired, and the watermark at which it will.
  std::int64_t firstOpen_ = 0;
  Timestamp deadline_;
  Arrival arrivals_ = 0;
  /// When to ask next whether the keys can be numbered, and how many tuples lie between two tries.
  Arrival nextTry_ = 0, pause_ = 1 << 15;
  bool hasFired_ = false;
};

}  // namespace weir::detail
