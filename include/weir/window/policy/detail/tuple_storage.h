#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "weir/window/policy/detail/engine.h"
#include "weir/window/policy/detail/queue.h"
#include "weir/window/policy/policies.h"

namespace weir::detail::policy {

/// The storage of a `PolicyWindow`: it stores tuples or feeds summarizers, and calls the listeners.
template <class T, class PartitionKey>
struct TupleStorage {
  using Tuple = T;
  using Key = PartitionKey;
  using View = WindowPartition<T, Key>;
  using Summarizer = TumblingWindowSummarizer<T, Key>;

  struct Contents {
    Queue<T> tuples;
    std::unique_ptr<Summarizer> summarizer;
  };
  using At = Place<Key, Contents>;

  std::function<void(const View&, const T&)> beforeInsert, afterInsert, beforeEvict, afterEvict;
  std::function<void(const View&)> beforeFlush, afterFlush, onTrigger, onInitialFull, beforeClose;
  std::function<void()> onEmptyPunctuation;
  std::function<void(std::span<EvictionCandidate<Key>>)> onSelection;
  std::function<void(std::span<const View>)> onPartitionEviction;
  std::function<std::unique_ptr<Summarizer>()> makeSummarizer;

  static View view(const At& at) {
    Queue<T>& tuples = at.contents.tuples;
    return {at.key, {tuples.begin(), tuples.size()}, at.contents.summarizer.get(), at.pane};
  }

  void insert(const At& at, const T& tuple) const {
    raise(beforeInsert, at, tuple);
    if (makeSummarizer) {
      summarizerOf(at).onTupleInsertionEvent(tuple);
    } else {
      at.contents.tuples.push(tuple);
    }
    raise(afterInsert, at, tuple);
  }

  void evict(const At& at, std::size_t index) const {
    raise(beforeEvict, at, at.contents.tuples[index]);
    raise(afterEvict, at, at.contents.tuples.take(index));
  }

  void flush(const At& at) const {
    if (makeSummarizer) summarizerOf(at).onCloseWindowEvent();
    raise(beforeFlush, at);
    at.contents.tuples.clear();
    raise(afterFlush, at);
    at.contents.summarizer.reset();
  }

  void trigger(const At& at, bool /*full*/) const { raise(onTrigger, at); }
  void close(const At& at) const { raise(beforeClose, at); }
  void initialFull(const At& at) const { raise(onInitialFull, at); }
  bool hearsInitialFull() const { return onInitialFull != nullptr; }

  void emptyPunctuation() const {
    if (onEmptyPunctuation) onEmptyPunctuation();
  }

  bool choosesVictims() const { return onSelection != nullptr; }
  void chooseVictims(std::span<EvictionCandidate<Key>> candidates) const {
    onSelection(candidates);
  }

  void evictPartitions(const std::vector<At>& victims) const {
    if (!onPartitionEviction) return;
    std::vector<View> views;
    views.reserve(victims.size());
    for (const At& victim : victims) views.push_back(view(victim));
    onPartitionEviction(views);
  }

  void save(Checkpoint& checkpoint, const Contents& contents) const {
    if (makeSummarizer) return contents.summarizer->onCheckpointEvent(checkpoint);
    detail::save(checkpoint, contents.tuples);
  }

  void load(Checkpoint& checkpoint, Contents& contents) const {
    if (!makeSummarizer) return detail::load(checkpoint, contents.tuples);
    contents.summarizer = makeSummarizer();
    contents.summarizer->onResetEvent(checkpoint);
  }

  /// Whether loaded contents can be those of a partition of this size.
  bool holds(const Contents& contents, std::size_t size) const {
    return makeSummarizer || contents.tuples.size() == size;
  }

 private:
  static void raise(const auto& listener, const At& at, const auto&... tuple) {
    if (listener) listener(view(at), tuple...);
  }

  Summarizer& summarizerOf(const At& at) const {
    if (!at.contents.summarizer) {
      at.contents.summarizer = makeSummarizer();
      at.contents.summarizer->onOpenWindowEvent(at.key);
    }
    return *at.contents.summarizer;
  }
};

}  // namespace weir::detail::policy
