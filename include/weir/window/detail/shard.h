#pragma once

// A *shard* runs event-time windows for one share of a stream's keys. It has no thread, clock
// or I/O. Its host hands it every batch of the stream, and it takes the tuples whose keys it owns:
//
//     void insert(const Batch<T>&, Out&);
//     void advance(Timestamp watermark, Out&);
//     void advanceClock(Timestamp now, Out&);
//     Timestamp nextTimer() const;            // on the wall clock, or maxTime
//     std::size_t openCount() const;          // see OpenWindows
//     Timestamp nextDue() const;
//     const KeyOf& keyOf() const;
//     std::string describe() const;           // what its state is the state of
//     void save(Checkpoint&) const;
//     void absorb(Checkpoint&);               // adds the keys it owns from any shard's state
//
// The host's `Out` has
//
//     void result(WindowResult<Key, Value>&&, const Rank&);
//     void late(std::size_t indexInBatch);
//     void unflushed(std::int64_t tuples);    // dropped from a window, and in none of its results
//
// `TriggeredWindows` can do everything. `SlicedWindows` and `SessionWindows` do the common cases
// fast.

#include <cstdint>
#include <string>
#include <tuple>

#include "weir/core/checkpoint.h"
#include "weir/core/time.h"
#include "weir/window/aggregate.h"

namespace weir::detail {

/// A result's place among those of one call. It does not depend on how keys are shared out, so
/// merging the shards' results by rank gives the order of a single shard.
struct Rank {
  /// Results with the same `step` and `time` fire together.
  std::int64_t step = 0;
  Timestamp time;
  /// The arrival of a tuple of the result's key.
  Arrival birth = 0;
  /// The watermark that the next stage should see ahead of the result. Stating it here, and not
  /// where a batch happens to end, gives that stage the same watermarks at any batch size.
  Timestamp watermark;

  bool operator<(const Rank& other) const {
    return std::tie(step, time, birth) < std::tie(other.step, other.time, other.birth);
  }
  bool firesWith(const Rank& other) const { return step == other.step && time == other.time; }
};

/// The base of a shard that never looks at the wall clock.
struct WithoutClock {
  static void advanceClock(Timestamp, const auto&) {}
  static Timestamp nextTimer() { return maxTime; }
};

/// The base of a shard that needs no others beside it to use several threads. It borrows them
/// from an `Out` that has `threads()` and `parallelFor(count, tuples, task)`, as an operator does.
struct SharesItself {};

template <class Out>
concept LendsThreads = requires(Out& out) { out.threads(); };

/// Throws `StateError` unless the next value is this description.
void expectWindows(Checkpoint& checkpoint, const std::string& description);

}  // namespace weir::detail
