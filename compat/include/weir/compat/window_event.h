#pragma once

// What an operator implements to hear from its window.

#include <cstdint>
#include <deque>
#include <unordered_map>
#include <vector>

#include "weir/compat/byte_buffer.h"

namespace weir::compat {

/// Goes over the partitions that are, or may be, evicted.
template <class G>
class PartitionIterator {
 public:
  struct Entry {
    const G* partition;
    bool* evict = nullptr;
  };

  PartitionIterator(const Entry* entry = nullptr) : entry_(entry) {}

  const G& partition() const { return *entry_->partition; }
  void markForRemoval() const { *entry_->evict = true; }
  PartitionIterator& operator++() { return *this = entry_ + 1; }
  PartitionIterator operator++(int) { return entry_++; }
  PartitionIterator& operator--() { return *this = entry_ - 1; }
  PartitionIterator operator--(int) { return entry_--; }
  bool operator==(const PartitionIterator&) const = default;

 private:
  const Entry* entry_;
};

}  // namespace weir::compat

namespace SPL {

/// Checkpoints are whole, so the incremental containers are the plain ones.
template <class T>
using IncrDeque = std::deque<T>;
template <class K, class V>
using IncrUnorderedMap = std::unordered_map<K, V>;

template <class T, class G = int32_t, class D = std::deque<T>, class S = std::unordered_map<G, D>>
class Window;

template <class T, class G = int32_t, class D = std::deque<T>, class S = std::unordered_map<G, D>>
class WindowEvent {
 public:
  using TupleType = T;
  using PartitionType = G;
  using DataType = D;
  using WindowType = Window<T, G, D, S>;
  using PartitionIterator = weir::compat::PartitionIterator<G>;
  using PartitionSelectionIterator = PartitionIterator;

  virtual ~WindowEvent() = default;

  virtual void beforeTupleInsertionEvent(WindowType&, const T&, const G&) {}
  virtual void afterTupleInsertionEvent(WindowType&, T&, const G&) {}
  virtual void beforeTupleEvictionEvent(WindowType&, T&, const G&) {}
  virtual void afterTupleEvictionEvent(WindowType&, T&, const G&) {}
  virtual void beforeWindowFlushEvent(WindowType&, const G&) {}
  virtual void afterWindowFlushEvent(WindowType&, const G&) {}
  virtual void onWindowTriggerEvent(WindowType&, const G&) {}
  virtual void onWindowInitialFullEvent(WindowType&, const G&) {}
  virtual void onEmptyWindowPunctEvent(WindowType&) {}
  virtual void onWindowPartitionEvictionSelection(WindowType&, const PartitionSelectionIterator&,
                                                  const PartitionSelectionIterator&) {}
  virtual void onWindowPartitionEviction(WindowType&, const PartitionIterator&,
                                         const PartitionIterator&) {}
  virtual void onCheckpointEvent(Checkpoint&) const {}
  virtual void onResetEvent(Checkpoint&) {}
  virtual void onResetToInitialStateEvent() {}
};

template <class T, class G = int32_t>
class TumblingWindowSummarizer {
 public:
  using TupleType = T;
  using PartitionType = G;

  virtual ~TumblingWindowSummarizer() = default;

  virtual void onOpenWindowEvent(const G&) {}
  virtual void onTupleInsertionEvent(const T&) {}
  virtual void onCloseWindowEvent() {}
  virtual void onCheckpointEvent(Checkpoint&) const {}
  virtual void onResetEvent(Checkpoint&) {}
};

}  // namespace SPL
