#pragma once

#include <atomic>
#include <thread>
#include <vector>

#include "runtime/mailbox.h"

namespace weir::detail {

class Execution;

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

  void addSource(Node& node) { sources_.push_back(&node); }
  void addTimed(Node& node) { timed_.push_back(&node); }

  Mailbox& mailbox() { return mailbox_; }

  /// The owner must not wait for itself. Before the job starts, one thread owns every lane.
  Mailbox::WhenFull whenFull() const {
    return isCurrent() ? Mailbox::WhenFull::Overfill : Mailbox::WhenFull::Wait;
  }

 private:
  void fireTimers();
  std::optional<Duration> untilNextTimer() const;

  Execution& execution_;
  Mailbox mailbox_;
  std::atomic<std::thread::id> owner_;
  /// Those that still produce, and those that have ever set a timer.
  std::vector<Node*> sources_, timed_;
};

}  // namespace weir::detail
