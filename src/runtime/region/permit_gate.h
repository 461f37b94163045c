#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <thread>

#include "weir/runtime/region.h"

namespace weir::detail {

/// The permits of one operator: where its own threads meet its lane. It starts out closed.
class PermitGate {
 public:
  /// `onVacated` is called, by a holder, when the last permit of a closed gate comes back.
  explicit PermitGate(std::function<void()> onVacated) : onVacated_(std::move(onVacated)) {}

  // From the operator's threads.
  void acquire();
  void release();
  bool holdsPermit();

  /// Gives the caller's permits up until the operator's next checkpoint has been taken, or is
  /// durable, or the operator has been reset. Calls `request` first.
  CutStatus awaitCut(bool untilDurable, const std::function<void()>& request);

  /// Between these two, the gate remembers the latest reset that the calling thread can know of:
  /// the one before its last permit. `retire` returns it, and takes back any permit.
  void enlist();
  std::int64_t resetKnown();
  std::int64_t retire();

  /// Waits for a reset after `known`, or the end of the job. False if `limit` passes first.
  bool awaitReset(std::int64_t known, Duration limit);

  // From the lane.
  /// Returns whether no permit is out.
  bool close();
  void open();
  void noteTaken(std::int64_t cut) { note(taken_, cut); }
  void noteDurable(std::int64_t cut) { note(durable_, cut); }
  void noteReset(std::int64_t reset) { note(reset_, reset); }

  /// From any thread, when the job stops: no one waits any more.
  void abandon();

 private:
  struct Holder {
    std::size_t permits = 0;
    std::int64_t resetKnown = 0;
    bool enlisted = false;
  };

  void enter(std::unique_lock<std::mutex>& lock, Holder& holder);
  void leave();
  void note(std::int64_t& field, std::int64_t id);

  const std::function<void()> onVacated_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::thread::id, Holder> holders_;
  /// Threads with a permit.
  std::size_t inside_ = 0;
  std::int64_t taken_ = 0, durable_ = 0, reset_ = 0;
  bool closed_ = true, abandoned_ = false;
};

}  // namespace weir::detail
