#pragma once

// A *shard* runs event-time windows for some of a stream's keys. It has no thread, clock or I/O.
// It derives from `WindowState`, and adds the functions that are too hot to be virtual:
//
//     void insert(const Batch<T>&, OwnTuples, Out&);  // takes the batch's watermarks too
//     void advanceClock(Timestamp now, Out&);         // if it `usesClock`
//
// The host's `Out` has
//
//     void result(WindowResult<Key, Value>&&, const ResultRank&, Timestamp watermark);
//     void late(std::size_t indexInBatch);
//     void unflushed(std::int64_t tuples);    // dropped from a window, and in none of its results
//
// That watermark is the one that the next stage should see ahead of the result. Stating it there,
// and not where a batch happens to end, gives that stage the same watermarks at any batch size.
//
// `TriggeredWindows` can do everything. `SlicedWindows` and `SessionWindows` do the common cases
// fast.

#include <cstddef>
#include <cstdint>
#include <string>

#include "weir/core/checkpoint.h"
#include "weir/core/detail/sharding.h"
#include "weir/core/time.h"
#include "weir/window/aggregate.h"
#include "weir/window/detail/window_entry.h"

namespace weir::detail {

/// How far a shard has come. It belongs to no key.
struct WindowProgress {
  Timestamp watermark = minTime;
  Arrival arrivals = 0;
  /// Whether empty windows are due from now on, if they are emitted at all.
  bool hasFired = false;
};
WEIR_FIELDS(WindowProgress, watermark, arrivals, hasFired);

/// What code that is compiled once can do with a shard.
class WindowState {
 public:
  WindowState() = default;
  WindowState(WindowState&&) = default;
  WindowState& operator=(WindowState&&) = default;
  virtual ~WindowState() = default;

  /// What it is the state of.
  virtual std::string describe() const = 0;
  /// Likewise for state of format 1 that it can take over. Empty if there is none.
  virtual std::string describeEarlier() const { return {}; }

  /// As in `OpenWindows`.
  virtual std::size_t openCount() const = 0;
  virtual Timestamp nextDue() const = 0;
  /// On the wall clock, or `maxTime`.
  virtual Timestamp nextTimer() const { return maxTime; }

  // These three are for a shard that `firesInSteps`: a window at a time, for all its keys.

  /// The watermark at which the next window closes, whether or not it has a tuple.
  virtual Timestamp nextStep() const { return maxTime; }
  /// About how many results come at `nextDue`.
  virtual std::size_t dueCount() const { return 0; }
  /// If the window at `nextDue` can fire in parts: the birth of the key that follows its next
  /// `count` results. Otherwise, or if there are no more, `UINT64_MAX`.
  virtual Arrival birthAfter(std::size_t /*count*/) const { return UINT64_MAX; }
  /// Whether a tuple now costs more to fold than to show to another core.
  virtual bool wantsThreads() const { return false; }

  virtual WindowTypes types() const = 0;
  virtual WindowProgress progress() const = 0;
  /// `visit` may move the states away, if the shard is not used again.
  virtual void forEachEntry(const WindowEntry::Visit& visit) = 0;

  // A new shard is filled by these three, in order. They throw `StateError` for what no shard could
  // have held.

  virtual void resumeAt(const WindowProgress& progress) = 0;
  /// Moves the entry's state in. A key's entries come in the order of their kinds, and its sessions
  /// in order of time.
  virtual void adopt(const WindowEntry& entry) = 0;
  virtual void finishAdopting() {}
};

inline std::int64_t rankOf(Timestamp time) { return time.time_since_epoch().count(); }

/// Writes a lone shard's state as a job does.
void saveWindows(WindowState& shard, Checkpoint& checkpoint);
/// Reads that into a new shard. It may also be one shard's state in format 1.
void loadWindows(WindowState& shard, Checkpoint& checkpoint);

/// Throws `StateError` unless the next value is this description.
void expectWindows(Checkpoint& checkpoint, const std::string& description);

}  // namespace weir::detail
