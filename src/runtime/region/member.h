#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "runtime/node.h"
#include "runtime/region/held_input.h"
#include "runtime/region/matching.h"
#include "runtime/region/permit_gate.h"

namespace weir::detail {

class Region;

/// Travels down a region's streams, in order with their tuples. Cuts and resets share one series of
/// numbers.
struct CheckpointBarrier {
  std::int64_t id = 0;
  /// Set for a reset.
  std::shared_ptr<const Restoration> restoration;
  std::int64_t attempt = 0;
};

/// An operator's part in a region. Unless noted, it is used on the operator's lane.
///
/// Once a barrier has come on all streams but loops, the operator drains, and freezes: it gets no
/// timer, permit or input from outside. The barrier goes on. When it is back on every loop, the
/// operator is saved or reset, and thaws. What follows a barrier is held until then, and what
/// precedes a reset's barrier is dropped. context.cc has the operator's view of all this.
class Member final : public ConsistentRegionContext {
 public:
  Member(Node& node, Region& region);

  Node& node() const { return node_; }
  Region& region() const { return region_; }
  PermitGate& gate() { return gate_; }

  // The start of the job, in order.
  /// Has the operator's submissions dropped, and its input held, until `start`.
  void expectRestoration(std::int64_t cut);
  void noteInitialState();
  void restore(const Restoration& restoration);
  void start();
  /// Whether it submitted from `allPortsReady`, which a reset does not repeat.
  bool submittedEarly() const { return submittedEarly_; }

  /// Whether to deliver it now. If not, it has been held or dropped.
  bool admit(Edge& edge, const RawBatch& batch);
  bool admit(Edge& edge, Punctuation punctuation);
  void receive(Edge& edge, const CheckpointBarrier& barrier);

  // From the region.
  void begin(const CheckpointBarrier& barrier);
  /// A start that has dealt with this barrier takes in nothing more until it is given `never`.
  void pauseAfter(std::int64_t barrier);
  static constexpr std::int64_t never = INT64_MAX;
  void publish(std::int64_t cut, std::int64_t retired);

  // From the node.
  /// Whether timers may fire, and a source produce or end.
  bool running() const { return !frozen_ && done_ < pauseAfter_ && !awaitsCut_ && !doomed(); }
  /// A reset is on its way, so there is no point in calling the operator. From any thread.
  bool doomed() const;
  /// The latest reset that the operator has had. From any thread.
  std::int64_t lastReset() const { return lastReset_; }
  /// False if the output is to be dropped. From any thread.
  bool maySubmit();
  void noteFinished();

  /// Whether anything has happened since its last checkpoint. From any thread.
  bool changed() const { return changed_; }
  void noteChanged() { changed_.store(true, std::memory_order_relaxed); }

  std::size_t index() const override;
  const RegionOptions& options() const override;
  bool isStartOfRegion() const override { return isStart_; }
  bool isEndOfRegion() const override;
  bool isTriggerOperator() const override;
  bool isConsistentInputPort(std::size_t port) const override;
  std::int64_t sequenceId() const override;
  std::int64_t resetAttempt() const override { return attempt_; }
  void acquirePermit() override;
  void releasePermit() override;
  void resetRegion() override;
  bool makeConsistent() override;
  CutStatus makeConsistentNonBlocking() override;
  void cutSoon() override;
  FileSystem& fileSystem() const override;

 private:
  enum class Step { Aligning, AwaitingPermits, Forwarding, AwaitingLoops, Done };
  enum class Verdict { Deliver, Hold, Drop };

  Verdict judge(const Edge& edge, std::int64_t barrier, bool isFinal) const;
  void hold(HeldInput::Item item);
  bool hasPassed(bool loopsToo) const;
  bool superseded() const;
  void advance();
  void forward();
  void complete();
  void applyReset(const Restoration& restoration);
  void thaw();
  bool inHook() const;
  CutStatus awaitCut(bool untilDurable);

  Node& node_;
  Region& region_;
  bool isStart_ = true;
  PermitGate gate_;
  HeldInput held_;

  CheckpointBarrier barrier_;
  Step step_ = Step::Done;
  /// The last barrier that it has dealt with.
  std::int64_t done_ = 0;
  std::int64_t pauseAfter_ = never, throttled_ = 0;
  bool started_ = false, frozen_ = false, awaitsCut_ = false, submittedEarly_ = false;
  std::atomic<std::int64_t> lastReset_ = 0, attempt_ = -1;
  std::atomic<bool> changed_ = true;

  NodeRecord initial_;
  /// Of the cut in hand, and then of the last one that it took or was reset to.
  NodeRecord record_;
};

}  // namespace weir::detail
