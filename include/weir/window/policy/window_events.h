#pragma once

// What the listeners of a `PolicyWindow` see, and the summarizer that may stand in for its tuples.

#include <cstdint>
#include <span>

#include "weir/core/checkpoint.h"
#include "weir/core/key.h"
#include "weir/window/window_result.h"

namespace weir {

/// A pane of a `timeInterval` window.
struct Pane {
  Window interval;
  /// How often the pane had fired before. All its partitions share the count.
  std::uint64_t index = 0;

  /// SPL's `paneOnComplete` is `OnTime`, and its `paneLate` is `Late`.
  Timing timing() const { return index == 0 ? Timing::OnTime : Timing::Late; }
};

namespace detail::policy {
[[noreturn]] void throwSummarizerUnsavable();
[[noreturn]] void throwNoSuchSummarizer();
}  // namespace detail::policy

/// Stands in for the tuples of a tumbling window, which then stores none. Each partition has one,
/// from its first tuple until after its flush or eviction.
template <class T, class Key = NoKey>
class TumblingWindowSummarizer {
 public:
  virtual ~TumblingWindowSummarizer() = default;

  /// First, on a new object.
  virtual void onOpenWindowEvent(const Key& /*key*/) {}
  virtual void onTupleInsertionEvent(const T& tuple) = 0;
  /// Just before the flush. An evicted partition has neither.
  virtual void onCloseWindowEvent() {}

  /// Unless both are overridden, a checkpoint is a `UsageError`, as it would lose the summary.
  virtual void onCheckpointEvent(Checkpoint& /*checkpoint*/) const {
    detail::policy::throwSummarizerUnsavable();
  }
  /// First, on a new object, in place of `onOpenWindowEvent`.
  virtual void onResetEvent(Checkpoint& /*checkpoint*/) {
    detail::policy::throwSummarizerUnsavable();
  }
};

/// A view of one partition. It is valid until the window next changes.
template <class T, class Key = NoKey>
struct WindowPartition {
  const Key& key;
  /// Oldest first, and empty with a summarizer. They may be changed or reordered: the policies
  /// keep their own notes, and evict by position.
  std::span<T> tuples;
  /// Null unless the window has a summarizer.
  TumblingWindowSummarizer<T, Key>* summarizer = nullptr;
  /// Null unless the window is a `timeInterval`.
  const Pane* pane = nullptr;

  /// The summarizer, as its own type. Throws `UsageError` if there is none of that type.
  template <class Summarizer>
  Summarizer& summary() const {
    auto* found = dynamic_cast<Summarizer*>(summarizer);
    if (found == nullptr) detail::policy::throwNoSuchSummarizer();
    return *found;
  }
};

}  // namespace weir
