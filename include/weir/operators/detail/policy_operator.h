#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

#include "weir/operators/detail/aggregate_storage.h"
#include "weir/operators/detail/finish.h"
#include "weir/operators/detail/watermark_gap.h"
#include "weir/runtime/operator.h"
#include "weir/window/policy/detail/interval_engine.h"
#include "weir/window/policy/detail/key_for.h"
#include "weir/window/policy/detail/sliding_engine.h"
#include "weir/window/policy/detail/tumbling_engine.h"
#include "weir/window/policy/policy_result.h"
#include "weir/window/window_result.h"

namespace weir::detail::policy {

template <class Summary>
using ValueOf =
    decltype(std::declval<const Summary&>().result(std::declval<typename Summary::State&>()));

/// A `timeInterval` window has a second output, for the tuples that it drops.
template <class T, class Windows, class Key, class Value, class Finish>
using OutputsOf = std::conditional_t<std::is_same_v<Windows, TimeInterval>,
                                     Outputs<FinishedAs<Finish, WindowResult<Key, Value>>, T>,
                                     Outputs<FinishedAs<Finish, PolicyResult<Key, Value>>>>;

/// Aggregates a policy window in a job, on one thread. It is SPL's Aggregate.
template <class T, class KeyOf, class Windows, class Summary, class Finish = NoFinish,
          class Key = KeyFrom<KeyOf, T>>
class PolicyOperator final
    : public Operator<Inputs<T>, OutputsOf<T, Windows, Key, ValueOf<Summary>, Finish>> {
  using Storage = AggregateStorage<T, Key, Summary, PolicyOperator>;
  using Out = typename PolicyOperator::template OutputTuple<0>;
  static constexpr bool hasPanes = std::is_same_v<Windows, TimeInterval>;
  static constexpr bool byMarkers = std::is_same_v<Windows, Tumbling<Punct>>;

 public:
  /// A checkpoint is refused unless it has the same `description`.
  PolicyOperator(KeyOf keyOf, const Windows& windows, Summary summary,
                 const AggregateOptions<Key>& options, std::string description, Finish finish = {})
      : PolicyOperator::Operator(
            aggregateModel(byMarkers, hasPanes, options.punctuate, options.minimumGap,
                           {.splits = splits(options), .hashOfKey = hashOfKeys<T>(keyOf)})),
        keyOf_(std::move(keyOf)),
        finish_(std::move(finish)),
        storage_(std::move(summary), options, *this),
        engine_(windows, options.eviction, storage_),
        checksAge_(options.eviction.ageMax != Duration::max()),
        state_(*this, std::move(description)),
        gap_(options.minimumGap) {
    this->declareState(state_);
    if (options.minimumGap > Duration{}) this->declareState(gap_);
  }

  void allPortsReady() override { advanceClock(); }
  void onTimer(Timestamp /*now*/) override { advanceClock(); }

  void process(const T& tuple, std::size_t /*port*/) override {
    advanceClock();
    insert(tuple, keyFor(keyOf_, tuple));
    setNextTimer();
  }

  void process(Punctuation punctuation, std::size_t /*port*/) override {
    advanceClock();
    if (punctuation == Punctuation::FinalMarker) return finish();
    if constexpr (byMarkers) engine_.punctuate();
  }

  std::optional<OpenWindows> openWindows() override {
    OpenWindows open;
    engine_.forEach([&](const auto& place) {
      ++open.count;
      if constexpr (hasPanes) {
        const Timestamp last = place.pane->interval.last();
        if (last > this->watermark()) open.due = std::min(open.due, last);
      }
    });
    return open;
  }

 private:
  friend Storage;

  /// The partitions of a pane count its firings together, and hear of watermarks together.
  static bool splits(const AggregateOptions<Key>& options) {
    return !std::is_same_v<Key, NoKey> && !hasPanes && !byMarkers && !options.countsAll &&
           options.eviction == PartitionEviction{};
  }

  class State final : public StateHandler {
   public:
    State(PolicyOperator& op, std::string description)
        : op_(op), description_(std::move(description)) {}

    std::string describeState() const override { return description_; }
    void drain() override { op_.advanceClock(); }

    void checkpoint(Checkpoint& checkpoint) override {
      checkpoint << op_.storage_.arrival;
      op_.engine_.save(checkpoint);
    }

    void reset(Checkpoint& checkpoint) override {
      const auto arrival = checkpoint.take<Arrival>();
      op_.engine_.load(checkpoint);
      op_.storage_.arrival = arrival;
      op_.recount();
      op_.setNextTimer();
    }

    void resetToInitialState() override {
      op_.engine_.clear();
      op_.storage_.arrival = 0;
      op_.recount();
      op_.setNextTimer();
    }

   private:
    PolicyOperator& op_;
    std::string description_;
  };

  void onWatermark([[maybe_unused]] Timestamp watermark) override {
    if constexpr (hasPanes) {
      if (!gap_.passes(watermark)) return;
      engine_.advanceWatermark(watermark);
      if (watermark != maxTime) this->submitWatermark(watermark);
    }
  }

  void advanceClock() {
    if (!engine_.hasTimer && !checksAge_) return;
    engine_.advanceClock(this->runningTime());
    setNextTimer();
  }

  void setNextTimer() {
    if constexpr (Engine<Windows, Storage>::hasTimer) this->setRunningTimer(engine_.nextTimer());
  }

  void insert(const T& tuple, const Key& key) {
    if constexpr (hasPanes) {
      gap_.noteTuple(this->watermark());
      if (engine_.insert(tuple, key, this->eventTime())) return;
      lost_.add();
      this->template submit<1>(tuple);
    } else {
      engine_.insert(tuple, key);
    }
  }

  void finish() {
    engine_.forEach([this](const auto& place) {
      if (storage_.options().flushOnFinal && Storage::uncovered(place) > 0) storage_.fire(place);
      unflushed_.add(static_cast<std::int64_t>(Storage::uncovered(place)));
    });
    engine_.clear();
  }

  void result(const Key& key, ValueOf<Summary>&& value, [[maybe_unused]] const Pane* pane,
              [[maybe_unused]] std::int64_t firing) {
    if constexpr (hasPanes) {
      const Timestamp time = std::min(pane->interval.last(), maxTime - tick);
      // Otherwise the watermark in force would depend on where the batches end.
      this->submitWatermark(saturatingAdd(time, -tick));
      if constexpr (std::is_same_v<Finish, NoFinish>) {
        this->submitAt(time,
                       {pane->interval, key, std::move(value), pane->timing(), false, firing});
      } else {
        finish_(key, value, {pane->interval, pane->timing(), false, pane->index, heldIn(*pane)},
                [&](Out&& out) { this->submitAt(time, std::move(out)); });
      }
    } else if constexpr (std::is_same_v<Finish, NoFinish>) {
      this->submit(Out{key, std::move(value)});
    } else {
      finish_(key, value, {.held = storage_.held},
              [&](Out&& out) { this->submit(std::move(out)); });
    }
  }

  /// Counted once for all the partitions that fire together.
  std::size_t heldIn(const Pane& pane) {
    if (!storage_.options().countsAll) return 0;
    if (counted_.interval != pane.interval || counted_.index != pane.index) {
      counted_ = pane;
      heldInPane_ = 0;
      engine_.forEach([&](const auto& at) { heldInPane_ += at.pane == &pane ? at.size : 0; });
    }
    return heldInPane_;
  }

  void recount() {
    counted_ = {};
    storage_.held = 0;
    engine_.forEach([this](const auto& at) { storage_.held += at.size; });
  }

  void endFiring() {
    if (storage_.options().punctuate) this->submit(Punctuation::WindowMarker);
  }

  void lose(std::size_t tuples) { lost_.add(static_cast<std::int64_t>(tuples)); }

  KeyOf keyOf_;
  Finish finish_;
  Storage storage_;
  Engine<Windows, Storage> engine_;
  bool checksAge_;
  State state_;
  WatermarkGap gap_;
  Pane counted_;
  std::size_t heldInPane_ = 0;
  Counter& lost_ = this->counter(hasPanes ? "late" : "evicted");
  Counter& unflushed_ = this->counter("unflushed");
};

}  // namespace weir::detail::policy
