#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>

#include "weir/runtime/detail/tuple_buffer.h"
#include "weir/runtime/operator_context.h"

namespace weir::detail {

/// What one input of a merge has sent, and has yet to go on. Each tuple and marker has a *turn*,
/// which never falls and does not depend on where batches end.
///
/// With event time, a tuple's turn is the watermark that it leaves its input with, and so the
/// merge's watermark at it. That is its time less the lag, but no less than the watermark before
/// it and no more than that before the next. Without event time, the turn is its number.
class WaitingInput {
 public:
  /// `lag` is empty for an input without event time. Its watermarks are held back by `delay`.
  WaitingInput(const TupleType& type, std::optional<Duration> lag, Duration delay)
      : tuples_(type), lag_(lag), delay_(delay) {}

  /// Batches that `take` has returned are valid until the next of these.
  void add(const RawBatch& batch);
  void add(Punctuation punctuation);

  /// Has the last tuple keep the turn that it has so far, since no next one is expected soon.
  void settle() { isLastOpen_ = false; }

  std::size_t tupleCount() const { return tuples_.size - head_; }
  bool empty() const { return tupleCount() == 0 && markers_.empty(); }
  bool hasMarkerNext() const { return !markers_.empty() && markers_.front().place == head_; }

  /// How many tuples have a known turn, before the next marker.
  std::size_t ready() const {
    if (!markers_.empty()) return markers_.front().place - head_;
    if (!isLastOpen_) return tupleCount();
    return (tuples_.type().changes() ? std::max(lastUpdate_, head_) : tuples_.size - 1) - head_;
  }
  /// Of a tuple that is ready.
  Timestamp turnOf(std::size_t index) { return tuples_.watermarks()[head_ + index]; }
  Timestamp timeOf(std::size_t index) { return tuples_.times()[head_ + index]; }
  /// Of the next tuple or marker. Unless that is ready, it may yet rise.
  Timestamp nextTurn() {
    return hasMarkerNext() ? markers_.front().turn : tupleCount() > 0 ? turnOf(0) : after_;
  }

  /// With event time, the batch's watermarks are the turns, up to `limit`.
  RawBatch take(std::size_t count, Timestamp limit);
  Punctuation takeMarker();

  bool canSave() const { return tuples_.type().save != nullptr; }
  /// It leaves out a final marker, which its sender repeats after a reset.
  void save(Checkpoint& checkpoint);
  void load(Checkpoint& checkpoint);
  void clear();

 private:
  struct Marker {
    /// How many of the buffer's tuples precede it.
    std::size_t place = 0;
    Timestamp turn;
    Punctuation punctuation{};
    friend WEIR_FIELDS(Marker, place, turn, punctuation);
  };

  /// Gives changes of one time the turn of the last, so that no other stream comes between the
  /// parts of an update. Those from `first` on have new turns.
  void joinUpdates(std::size_t first);
  void dropTaken();

  /// Its column of watermarks holds the turns.
  TupleBuffer tuples_;
  std::size_t head_ = 0;
  std::deque<Marker> markers_;
  std::optional<Duration> lag_;
  Duration delay_;
  /// Whatever comes next has this turn at least.
  Timestamp after_ = minTime;
  /// The last tuple's turn rises with `after_`.
  bool isLastOpen_ = false;
  /// Of changes, where those of the last one's time begin. They wait with it.
  std::size_t lastUpdate_ = 0;
};

}  // namespace weir::detail
