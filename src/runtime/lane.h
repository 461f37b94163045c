#pragma once

#include <atomic>
#include <thread>
#include <vector>

#include "runtime/mailbox.h"

namespace weir::detail {

class Execution;
class Recovery;
struct Output;

/// A thread and the operators that it owns. Within a lane, an operator calls the next directly.
class Lane {
 public:
  explicit Lane(Execution& execution);

  /// Makes the calling thread the owner.
  void claim() { owner_ = std::this_thread::get_id(); }
  void disown() { owner_ = std::thread::id(); }
  bool isCurrent() const { return owner_ == std::this_thread::get_id(); }

  /// Delivers mail, fires timers and polls sources until the job is over.
  void run();

  /// One round of that, which never waits. False if no source was ready.
  bool step();

  /// Delivers mail and fires timers until there is none and none is due.
  void settle();
  Timestamp nextTimer() const;

  void addSource(Node& node);
  void addTimed(Node& node) { timed_.push_back(&node); }

  Mailbox& mailbox() { return mailbox_; }

  /// The owner must not wait for itself. Before the job starts, one thread owns every lane.
  Mailbox::WhenFull whenFull() const {
    return isCurrent() ? Mailbox::WhenFull::Overfill : Mailbox::WhenFull::Wait;
  }

 private:
  struct PolledSource {
    Node* node;
    /// Where its progress in event time shows, if anywhere.
    const Output* timed;
  };

  /// False if none is ready.
  bool pollSources();
  void rest(Recovery& recovery);
  void fireTimers();
  std::optional<Duration> until(Timestamp next) const;

  Execution& execution_;
  Mailbox mailbox_;
  std::atomic<std::thread::id> owner_;
  std::vector<PolledSource> sources_;
  std::size_t rounds_ = 0;
  /// Those that have ever set a timer.
  std::vector<Node*> timed_;
};

}  // namespace weir::detail
