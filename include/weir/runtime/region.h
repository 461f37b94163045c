#pragma once

// Consistent regions: parts of a graph whose state is saved, and brought back, as one.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>

#include "weir/core/time.h"

namespace weir {

class FileSystem;

/// What begins a region's cuts.
enum class RegionTrigger {
  Periodic,
  OperatorDriven,  ///< The region's one start operator calls `makeConsistent`.
};

/// For `Graph::consistent`. Regions that merge take the greatest of each number.
struct RegionOptions {
  RegionTrigger trigger = RegionTrigger::Periodic;
  /// From the end of one cut, or reset, to the start of the next.
  Duration period = std::chrono::seconds(1);
  /// A cut that takes longer to become durable resets the region.
  Duration drainTimeout = std::chrono::seconds(180);
  /// A reset that takes longer has failed.
  Duration resetTimeout = std::chrono::seconds(180);
  /// A failure after this many resets, with no cut between them, stops the job.
  std::int64_t maxConsecutiveResetAttempts = 5;
  /// The wait before the second reset in a row. Each further one waits four times as long as the
  /// last, up to 64 times this.
  Duration backoff = std::chrono::seconds(2);
};

/// What has become of a cut that an operator asked for.
enum class CutStatus {
  Completed,  ///< The cut is durable.
  Pending,    ///< Go on, but keep what a replay needs until `regionCheckpointed`.
  Failed,     ///< The region was reset, or the job is stopping.
};

/// An operator's view of its region. Any thread may use it.
class ConsistentRegionContext {
 public:
  /// Regions count from 0.
  virtual std::size_t index() const = 0;
  virtual const RegionOptions& options() const = 0;

  /// It has no producer in the region, loops aside.
  virtual bool isStartOfRegion() const = 0;
  /// It has no consumer in the region.
  virtual bool isEndOfRegion() const = 0;
  /// It is the start of an operator-driven region.
  virtual bool isTriggerOperator() const = 0;
  /// False for a port that is fed from outside the region. Its tuples are not replayed.
  virtual bool isConsistentInputPort(std::size_t port) const = 0;

  /// The cut in progress, or else the next. In a reset, the cut that is restored: 0 for the initial
  /// state. A reset uses up a number.
  virtual std::int64_t sequenceId() const = 0;
  /// Counts resets from 0. It is -1 before the first, and once the operator has drained again.
  virtual std::int64_t resetAttempt() const = 0;

  /// See `ConsistentRegionPermit`. Permits nest, and in the operator's hooks they do nothing.
  virtual void acquirePermit() = 0;
  virtual void releasePermit() = 0;

  /// Resets the region as a failure would. Call it before releasing the permit in hand.
  virtual void resetRegion() = 0;

  /// For a start's own thread, which holds a permit: begins a cut, or in a periodic region waits
  /// for the next, and returns once it is durable. False after a reset, when the operator goes on
  /// from its restored state, and when the job is stopping.
  virtual bool makeConsistent() = 0;

  /// Likewise, but waits only until the operator's own state has been taken. A hook may call it
  /// too: the cut then follows when the hook returns, before a source's next `produce`.
  virtual CutStatus makeConsistentNonBlocking() = 0;

  /// For any member, such as a sink that holds much: ends a periodic region's period now.
  virtual void cutSoon() = 0;

  /// Where to write what must be as durable as the checkpoints.
  virtual FileSystem& fileSystem() const = 0;

 protected:
  ~ConsistentRegionContext() = default;
};

/// An operator's own thread holds a permit around each change of state together with its `submit`,
/// and takes it before any mutex. No checkpoint or reset of the operator falls within a permit. An
/// exception that passes through one may have left a change half made, so it resets the region.
class ConsistentRegionPermit {
 public:
  /// Does nothing if `region` is null, as it is outside a region.
  explicit ConsistentRegionPermit(ConsistentRegionContext* region) : region_(region) {
    if (region_ != nullptr) region_->acquirePermit();
  }
  ConsistentRegionPermit(const ConsistentRegionPermit&) = delete;
  ConsistentRegionPermit& operator=(const ConsistentRegionPermit&) = delete;

  ~ConsistentRegionPermit() {
    if (region_ == nullptr) return;
    if (std::uncaught_exceptions() > exceptions_) region_->resetRegion();
    region_->releasePermit();
  }

 private:
  ConsistentRegionContext* region_;
  int exceptions_ = std::uncaught_exceptions();
};

}  // namespace weir
