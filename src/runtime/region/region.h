#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "runtime/region/member.h"
#include "runtime/region/plan.h"

namespace weir::detail {

class Archive;

/// Leads one consistent region through its cuts and resets, from the job's first lane.
class Region {
 public:
  Region(const RegionPlan& plan, std::size_t index, Execution& execution, Archive& archive);

  std::size_t index() const { return index_; }
  const RegionOptions& options() const { return options_; }
  const std::vector<Node*>& nodes() const { return nodes_; }
  std::uint64_t shape() const { return shape_; }
  FileSystem& fileSystem() const;

  // From the first lane.
  /// Every member is ready, and has the state of `cut`, if that is not 0.
  void start(std::int64_t cut);
  void poll(Timestamp now);
  Timestamp nextTime() const;
  /// For a job with nothing else to do: begins a last cut if one is needed. True if none is.
  bool finish();
  /// Stops the starts, after one more cut if the region is periodic. See `atRest`.
  void stop();
  bool atRest() const { return phase_ == Phase::Idle && !requested_ && resetId_ == resetBegun_; }

  // From any thread.
  RegionStatus status() const;
  bool started() const { return started_; }
  /// The number of the latest reset, from the moment of the failure.
  std::int64_t resetId() const { return resetId_; }
  std::int64_t sequenceId() const { return sequenceId_; }

  /// Resets the region, or stops the job if that cannot help. `lastReset` is the latest that the
  /// caller knows of: a failure that a later reset already covers needs no other. A null `cause`
  /// stands for the operator's own wish.
  void fail(const std::string& operatorName, std::exception_ptr cause, std::int64_t lastReset);
  /// Stops the job with the latest failure, and says why no reset cures that.
  void giveUp(const std::string& why);
  void requestCut(std::int64_t lastReset);
  /// A member holds much input while it waits for this barrier, so the starts should wait too.
  void throttle(std::int64_t barrier);
  /// A member has dealt with a barrier. It has a snapshot for a cut.
  void passed(std::int64_t barrier, std::shared_ptr<Snapshot> snapshot);
  void noteFinished(const Member& member);

 private:
  enum class Phase { Idle, Cutting, Writing, Publishing, BackingOff, Resetting };

  void post(std::function<void()> task);
  void enter(Phase phase, Duration limit);
  void send(const CheckpointBarrier& barrier);
  void pauseStarts(std::int64_t barrier);
  bool changed() const;

  void beginCut();
  void write();
  void publish(std::int64_t retired);
  void beginReset(std::int64_t id);
  Duration backoff() const;
  void load();
  void sendReset(const std::shared_ptr<const Restoration>& restoration);
  void warnOfReset(Duration wait = {});
  std::exception_ptr lastCause() const;
  std::exception_ptr refusal() const;
  void timeOut();

  const RegionOptions options_;
  const std::size_t index_;
  const std::vector<Node*> nodes_;
  const std::uint64_t shape_;
  Execution& execution_;
  Archive& archive_;
  std::deque<Member> members_;

  Duration period_;
  Phase phase_ = Phase::Idle;
  /// When the phase times out or, if it is `Idle`, the next cut is due.
  Timestamp deadline_ = maxTime;
  /// The barrier in hand, and how many members have yet to answer.
  std::int64_t current_ = 0;
  std::size_t awaited_ = 0;
  std::vector<Snapshot> snapshots_;
  std::int64_t durable_ = 0, resetBegun_ = 0, attempts_ = 0;
  Timestamp cutBegun_;
  std::set<const Member*> finished_;
  bool requested_ = false, paused_ = false, stopping_ = false;

  std::atomic<bool> started_ = false;
  std::atomic<std::int64_t> resetId_ = 0, sequenceId_ = 1;
  /// Guards the rest.
  mutable std::mutex mutex_;
  RegionStatus status_;
  std::int64_t lastId_ = 0;
  std::string culprit_;
  /// A permit asks for a reset before the exception that passes through it is caught. So a cause
  /// may come after the warning, or after the error with which the region gave up.
  std::exception_ptr cause_, gaveUpWith_;
  std::string whyGaveUp_;
  bool warned_ = false;
};

}  // namespace weir::detail
