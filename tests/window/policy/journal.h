#pragma once

// A policy window over ints whose events are written down, as in "trigger 1[4 5]; ".

#include <span>
#include <string>
#include <utility>

#include "weir/window/policy/policy_window.h"

namespace weir::test {

using IntWindow = PolicyWindow<int, int>;

inline Timestamp at(Duration sinceEpoch) { return Timestamp(sinceEpoch); }

/// Adds up a partition's tuples.
struct Total : TumblingWindowSummarizer<int, int> {
  int sum = 0;

  void onTupleInsertionEvent(const int& tuple) override { sum += tuple; }
  void onCheckpointEvent(Checkpoint& checkpoint) const override { checkpoint << sum; }
  void onResetEvent(Checkpoint& checkpoint) override { checkpoint >> sum; }
};

class Journal {
 public:
  explicit Journal(IntWindow& window) {
    window.beforeWindowFlushEvent(noting("flush"));
    window.onWindowTriggerEvent(noting("trigger"));
    window.onEmptyWindowPunctEvent([this] { text_ += "empty; "; });
    window.onWindowPartitionEviction([this](std::span<const IntWindow::Partition> victims) {
      for (const auto& victim : victims) noting("evicted")(victim);
    });
  }

  IntWindow::Listener noting(const std::string& event) {
    return [this, event](const IntWindow::Partition& partition) {
      std::string held;
      for (const int tuple : partition.tuples)
        held += (held.empty() ? "" : " ") + std::to_string(tuple);
      if (partition.summarizer != nullptr)
        held = "sum " + std::to_string(partition.summary<Total>().sum);
      text_ += event + " " + std::to_string(partition.key) + "[" + held + "]; ";
    };
  }

  /// The events since the last call.
  std::string take() { return std::exchange(text_, {}); }

 private:
  std::string text_;
};

inline Checkpoint saved(StateHandler& window) {
  Checkpoint checkpoint;
  window.checkpoint(checkpoint);
  return Checkpoint(checkpoint.bytes());
}

inline void restore(StateHandler& window, Checkpoint checkpoint) { window.reset(checkpoint); }

}  // namespace weir::test
