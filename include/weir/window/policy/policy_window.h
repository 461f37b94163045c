#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

#include "weir/core/checkpoint.h"
#include "weir/window/detail/listener_guard.h"
#include "weir/window/detail/shard.h"
#include "weir/window/policy/detail/any_engine.h"
#include "weir/window/policy/detail/describe.h"
#include "weir/window/policy/detail/usage_guard.h"
#include "weir/window/policy/policies.h"
#include "weir/window/policy/window_events.h"
#include "weir/window/serialization_handler.h"

namespace weir {

/// A tumbling, sliding or `timeInterval` window on its own, with no job, thread or clock. It has a
/// partition for each key, and tells its listeners what happens to each.
///
///     weir::PolicyWindow<Trade, std::string> window(weir::sliding(weir::Count(4)));
///     window.onWindowTriggerEvent([](const auto& partition) { report(partition.tuples); });
///     window.insert(trade, trade.symbol);
///
/// Each event takes one listener. A listener may look at the window, but not change or save it. If
/// one throws, the window refuses all but a reset. A refused call is a `UsageError`, and changes
/// nothing.
template <class T, class Key = NoKey>
class PolicyWindow final : public StateHandler {
  static_assert(!std::is_same_v<T, bool>, "a window cannot store bool: put it in a struct");

 public:
  using Partition = WindowPartition<T, Key>;
  using Summarizer = TumblingWindowSummarizer<T, Key>;
  using Listener = std::function<void(const Partition&)>;
  using TupleListener = std::function<void(const Partition&, const T&)>;

  /// A `timeInterval` window can have no `eviction`.
  template <PolicyWindows Windows>
  explicit PolicyWindow(const Windows& windows, const PartitionEviction& eviction = {})
      : guard_(detail::policy::describeWindow<T>(windows) + detail::policy::describe(eviction),
               traitsOf<Windows>(eviction), eviction != PartitionEviction{}),
        engine_(std::make_unique<EngineFor<Windows>>(windows, eviction)) {}

  /// Around each insertion.
  void beforeTupleInsertionEvent(TupleListener listener) {
    set(storage().beforeInsert, listener, __func__);
  }
  void afterTupleInsertionEvent(TupleListener listener) {
    set(storage().afterInsert, listener, __func__);
  }

  /// Around each tuple's eviction from a sliding window.
  void beforeTupleEvictionEvent(TupleListener listener) {
    set(storage().beforeEvict, listener, __func__);
  }
  void afterTupleEvictionEvent(TupleListener listener) {
    set(storage().afterEvict, listener, __func__);
  }

  /// Around the emptying of a tumbling window's partition. A tick that finds none flushes an empty
  /// one with the key `Key{}`.
  void beforeWindowFlushEvent(Listener listener) { set(storage().beforeFlush, listener, __func__); }
  void afterWindowFlushEvent(Listener listener) { set(storage().afterFlush, listener, __func__); }

  /// When a partition of a sliding window or of a pane fires, full or not. A tick that finds none
  /// fires an empty one with the key `Key{}`.
  void onWindowTriggerEvent(Listener listener) { set(storage().onTrigger, listener, __func__); }

  /// The first time that such a partition is full. With time eviction, a window that has this
  /// listener must remember every key that it has seen.
  void onWindowInitialFullEvent(Listener listener) {
    set(storage().onInitialFull, listener, __func__);
  }

  /// For each partition of a pane that is about to be deleted.
  void beforeWindowCloseEvent(Listener listener) { set(storage().beforeClose, listener, __func__); }

  /// When a marker finds a `Punct` window empty.
  void onEmptyWindowPunctEvent(std::function<void()> listener) {
    set(storage().onEmptyPunctuation, listener, __func__);
  }

  /// When `partitionCount` or `tupleCount` is exceeded, to choose among all partitions, which come
  /// least recent first. If the chosen are too few, the least recent follow them.
  void onWindowPartitionEvictionSelection(
      std::function<void(std::span<EvictionCandidate<Key>>)> listener) {
    set(storage().onSelection, listener, __func__);
  }

  /// Before partitions are dropped. Their tuples have no other event.
  void onWindowPartitionEviction(std::function<void(std::span<const Partition>)> listener) {
    set(storage().onPartitionEviction, listener, __func__);
  }

  /// The one listener to the three events of saving and restoring.
  void registerSerializationHandler(SerializationHandler handler) {
    detail::ListenerGuard::checkVacant(std::exchange(hasHandler_, true), "serialization");
    handler_ = std::move(handler);
  }

  /// Gives each partition of a tumbling window a new `Chosen(arguments...)` in place of its tuples.
  /// The arguments are copied; `std::ref` passes one by reference.
  template <class Chosen, class... Arguments>
  void registerWindowSummarizer(Arguments... arguments) {
    static_assert(std::is_base_of_v<Summarizer, Chosen>,
                  "a summarizer derives from TumblingWindowSummarizer, with the window's own tuple "
                  "and key types");
    bool empty = true;
    forEachPartition([&](const Partition&) { empty = false; });
    guard_.checkSummarizer(empty);
    auto make = [arguments...] { return std::make_unique<Chosen>(arguments...); };
    set(storage().makeSummarizer, make, __func__);
  }

  /// Copies a tuple in. Neither argument may refer to the window's own contents.
  void insert(const T& tuple, const Key& key = {}) { add(tuple, key, std::nullopt); }

  /// With an event time, which only a `timeInterval` window uses. Returns false if the tuple is
  /// dropped for being more than `discardAge` behind the watermark.
  bool insertAt(Timestamp time, const T& tuple, const Key& key = {}) {
    return add(tuple, key, time);
  }

  /// A marker, which flushes a `Punct` window. `timeInterval` ignores it, and the others refuse it.
  void punctuate() {
    guard_.checkPunctuation();
    listeners_.run([&] { engine_->punctuate(); });
  }

  /// Promises no more tuples at or before `watermark`, which is one tick less than SPL's number.
  /// It fires `timeInterval` panes. A `Punct` window ignores it, and the others refuse it.
  void advanceWatermark(Timestamp watermark) {
    guard_.checkPunctuation();
    listeners_.run([&] { engine_->advanceWatermark(watermark); });
  }

  /// Tells the wall-clock time, and runs the ticks and evictions that are due; the first call
  /// starts the ticks. `Time` and `partitionAge` need it before each input, and at `nextTimer`.
  void advanceClock(Timestamp time) {
    listeners_.run([&] { engine_->advanceClock(time); });
  }

  /// When there is next something for `advanceClock` to do, or `maxTime`. Any call that changes the
  /// window may move it, a reset too.
  Timestamp nextTimer() const { return engine_->nextTimer(); }

  /// The time last told. In a listener, the instant at which its event was due.
  Timestamp now() const { return engine_->now(); }

  /// What `Partition::tuples` would show for the key. Not for `timeInterval`.
  std::span<T> tuples(const Key& key = {}) {
    guard_.checkLookup();
    return engine_->tuples(key);
  }

  /// In the order in which they would fire, which a restore keeps. `visit` may not change the
  /// window.
  void forEachPartition(const Listener& visit) { engine_->forEach(visit); }

  std::string describeState() const override {
    return "a window (" + guard_.description() + ")" +
           (storage().makeSummarizer ? " with a summarizer" : "") +
           (handler_.onCheckpointEvent ? " with a serialization handler" : "");
  }

  /// Saves all but the listeners and the time. `drain` has nothing to do, and stops no timer.
  void checkpoint(Checkpoint& checkpoint) override {
    listeners_.checkIdle();
    checkpoint << describeState();
    engine_->save(checkpoint);
    if (handler_.onCheckpointEvent) handler_.onCheckpointEvent(checkpoint);
  }

  /// Throws `StateError`, and changes nothing, unless a window like this one wrote the checkpoint.
  void reset(Checkpoint& checkpoint) override {
    listeners_.checkResettable();
    detail::expectWindows(checkpoint, describeState());
    engine_->load(checkpoint);
    listeners_.noteReset();
    if (handler_.onResetEvent) handler_.onResetEvent(checkpoint);
  }

  /// The clock and its ticks run on.
  void resetToInitialState() override {
    listeners_.checkResettable();
    engine_->clear();
    listeners_.noteReset();
    if (handler_.onResetToInitialStateEvent) handler_.onResetToInitialStateEvent();
  }

 private:
  template <class Windows>
  using EngineFor = detail::policy::EngineFor<T, Key, Windows>;

  template <class Windows>
  static detail::policy::UsageGuard::Traits traitsOf(const PartitionEviction& eviction) {
    constexpr bool hasPanes = std::is_same_v<Windows, TimeInterval>;
    return {.tumbles = detail::isInstance<Windows, Tumbling>,
            .hasPanes = hasPanes,
            .takesPunctuation = hasPanes || std::is_same_v<Windows, Tumbling<Punct>>,
            .usesClock = EngineFor<Windows>::hasTimer || eviction.ageMax != Duration::max()};
  }

  detail::policy::TupleStorage<T, Key>& storage() const { return engine_->storage; }

  static void set(auto& slot, auto& listener, const char* event) {
    detail::ListenerGuard::checkVacant(static_cast<bool>(slot), event);
    slot = std::move(listener);
  }

  bool add(const T& tuple, const Key& key, std::optional<Timestamp> time) {
    guard_.checkInsert(time, now());
    bool taken = false;
    listeners_.run([&] { taken = engine_->insert(tuple, key, time.value_or(minTime)); });
    return taken;
  }

  detail::policy::UsageGuard guard_;
  detail::ListenerGuard listeners_;
  std::unique_ptr<detail::policy::AnyEngine<T, Key>> engine_;
  SerializationHandler handler_;
  bool hasHandler_ = false;
};

}  // namespace weir
