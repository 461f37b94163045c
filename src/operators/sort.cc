#include "weir/operators/sort.h"

#include <algorithm>
#include <cstring>

#include "operators/stored_window.h"
#include "weir/operators/detail/watermark_gap.h"

namespace weir::detail {
namespace {

using Slot = StoredWindow::Slot;
using Partition = StoredWindow::Events::Partition;

/// Most comparisons need no more than the first bytes of a key, which lie here.
struct Ranked {
  std::uint64_t prefix = 0;
  Slot slot = 0;
};
WEIR_FIELDS(Ranked, prefix, slot);

class SortCore final : public StoringCore {
 public:
  SortCore(StoringHost& host, const StoredType& type, const WindowShape& shape,
           const TupleKey& sortBy, const TupleKey& partitionBy, const SortOptions& options)
      : host_(host),
        window_(type, shape, partitionBy, options.eviction),
        sortBy_(sortBy),
        options_(options),
        gap_(options.minimumGap),
        lost_(host.counterNamed(shape.panes ? "late" : "evicted")),
        unflushed_(host.counterNamed("unflushed")) {
    if (sortBy.size() == 0) throw UsageError("a sort needs something to sort by");
    if (shape.slides && shape.policy != WindowShape::Policy::Count) {
      throw UsageError("the sliding window of a sort must be by count");
    }
    listen(window_.events());
  }

  void insert(const void* tuple, std::size_t, Timestamp time, Timestamp watermark) override {
    advanceClock(time);
    gap_.noteTuple(watermark);
    sortBy_.write(tuple, key_);
    if (!window_.insert(tuple, time)) lost_.add();
  }

  void process(Punctuation punctuation, std::size_t, Timestamp time) override {
    advanceClock(time);
    if (punctuation == Punctuation::FinalMarker) return finish();
    if (window_.shape().policy == WindowShape::Policy::Punct) window_.events().punctuate();
  }

  void advanceWatermark(Timestamp watermark) override {
    const std::optional<TimeInterval>& interval = window_.shape().panes;
    if (!interval || !gap_.passes(watermark)) return;
    window_.events().advanceWatermark(watermark);
    if (watermark == maxTime) return;
    // Tuples keep their times, so the watermark waits for the first pane that has yet to fire.
    const Timestamp start = interval->panes[interval->panes.firstIndex(watermark + tick)].start;
    host_.emitWatermark(std::min(watermark, saturatingAdd(start, -tick)));
  }

  void advanceClock(Timestamp /*time*/) override {
    if (!window_.usesClock()) return;
    window_.events().advanceClock(host_.clockTime());
    setTimer();
  }

  std::string describeState() const override {
    return window_.describe() + " to sort " + sortBy_.describe();
  }

  void drain() override { advanceClock({}); }

  void checkpoint(Checkpoint& checkpoint) override {
    window_.save(checkpoint);
    gap_.checkpoint(checkpoint);
    checkpoint << heaps_;
  }

  void reset(Checkpoint& checkpoint) override {
    window_.load(checkpoint);
    gap_.reset(checkpoint);
    checkpoint >> heaps_;
    window_.shape().slides ? checkHeaps() : window_.checkPartitions();
    setTimer();
  }

  void resetToInitialState() override {
    window_.clear();
    gap_.resetToInitialState();
    heaps_ = {};
    setTimer();
  }

 private:
  void listen(StoredWindow::Events& events) {
    events.onWindowPartitionEviction([this](std::span<const Partition> victims) {
      for (const Partition& victim : victims) {
        lost_.add(std::ssize(victim.tuples));
        release(victim);
      }
    });
    if (window_.shape().slides) {
      events.afterTupleInsertionEvent(
          [this](const Partition& partition, Slot) { push(partition); });
      events.beforeTupleEvictionEvent([this](const Partition& partition, Slot) { pop(partition); });
      return;
    }
    events.afterTupleInsertionEvent(
        [this](const Partition& partition, Slot) { window_.keep(partition, key_); });
    events.onWindowTriggerEvent([this](const Partition& partition) { fire(partition); });
    events.beforeWindowCloseEvent([this](const Partition& partition) { release(partition); });
    events.onEmptyWindowPunctEvent([this] { mark(); });
    events.beforeWindowFlushEvent([this](const Partition& partition) {
      fire(partition);
      release(partition);
    });
  }

  void checkHeaps() {
    std::vector<Slot> held;
    std::size_t partitions = 0;
    window_.events().forEachPartition([&](const Partition& partition) {
      const std::vector<Ranked>& heap = heaps_[partition.key];
      ++partitions;
      checkLoaded(heap.size() == partition.tuples.size());
      for (const Ranked& each : heap) held.push_back(each.slot);
    });
    checkLoaded(partitions == heaps_.size());
    window_.checkHeld(std::move(held));
  }

  void setTimer() {
    if (window_.usesClock()) host_.wakeAt(window_.events().nextTimer());
  }

  Ranked rank(Slot slot) const {
    const std::string& key = window_.note(slot).key;
    std::uint64_t prefix = 0;
    std::memcpy(&prefix, key.data(), std::min(key.size(), sizeof prefix));
    return {__builtin_bswap64(prefix), slot};
  }

  bool before(const Ranked& a, const Ranked& b) const {
    if (a.prefix != b.prefix) return a.prefix < b.prefix;
    const StoredWindow::Note &first = window_.note(a.slot), &second = window_.note(b.slot);
    const int order = first.key.compare(second.key);
    return order != 0 ? order < 0 : first.arrival < second.arrival;
  }

  void emit(Slot slot) { host_.emit(window_.tuple(slot), nullptr, window_.note(slot).time); }

  void emitSorted(std::vector<Ranked>& tuples) {
    std::sort(tuples.begin(), tuples.end(), [this](auto& a, auto& b) { return before(a, b); });
    for (const Ranked& each : tuples) emit(each.slot);
  }

  void mark() {
    if (options_.punctuate) host_.emitMarker();
  }

  void fire(const Partition& partition) {
    ranked_.clear();
    for (const Slot slot : partition.tuples) ranked_.push_back(rank(slot));
    emitSorted(ranked_);
    mark();
  }

  void release(const Partition& partition) {
    if (window_.shape().slides) {
      for (const Ranked& each : heaps_[partition.key]) window_.release(each.slot);
      heaps_.erase(partition.key);
    } else {
      for (const Slot slot : partition.tuples) window_.release(slot);
    }
  }

  void push(const Partition& partition) {
    std::vector<Ranked>& heap = heaps_[partition.key];
    heap.push_back(rank(window_.keep(partition, key_)));
    std::push_heap(heap.begin(), heap.end(), [this](auto& a, auto& b) { return before(b, a); });
  }

  void pop(const Partition& partition) {
    std::vector<Ranked>& heap = heaps_[partition.key];
    std::pop_heap(heap.begin(), heap.end(), [this](auto& a, auto& b) { return before(b, a); });
    emit(heap.back().slot);
    window_.release(heap.back().slot);
    heap.pop_back();
  }

  void finish() {
    window_.events().forEachPartition([this](const Partition& partition) {
      if (window_.shape().slides) {
        emitSorted(heaps_[partition.key]);
      } else if (options_.flushOnFinal) {
        fire(partition);
      } else {
        unflushed_.add(std::ssize(partition.tuples));
      }
    });
    resetToInitialState();
  }

  StoringHost& host_;
  StoredWindow window_;
  TupleKey sortBy_;
  SortOptions options_;
  WatermarkGap gap_;
  Counter &lost_, &unflushed_;
  /// A sliding window only counts its tuples. They are here, by partition, the least first.
  KeyTable<std::string, std::vector<Ranked>> heaps_;
  std::string key_;
  std::vector<Ranked> ranked_;
};

}  // namespace

OperatorModel sortModel(const WindowShape& window, bool punctuate) {
  const bool hasPanes = window.panes.has_value();
  return {.inputs = {{.punctuation = InputPunctuation::WindowBound,
                      .punctuationWindow = window.policy == WindowShape::Policy::Punct,
                      .needsEventTime = hasPanes,
                      .changes = InputChanges::Refused}},
          .outputs = {
              {.punctuation = punctuate ? OutputPunctuation::Generating : OutputPunctuation::Free,
               .time = hasPanes ? OutputTime::Assigned : OutputTime::Inherited}}};
}

std::unique_ptr<StoringCore> makeSort(StoringHost& host, const StoredType& type,
                                      const WindowShape& window, const TupleKey& sortBy,
                                      const TupleKey& partitionBy, const SortOptions& options) {
  return std::make_unique<SortCore>(host, type, window, sortBy, partitionBy, options);
}

}  // namespace weir::detail
