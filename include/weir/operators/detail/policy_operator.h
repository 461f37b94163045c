#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

#include "weir/operators/detail/aggregate_keeper.h"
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
template <class T, class Windows, class Key, class Value>
using OutputsOf =
    std::conditional_t<std::is_same_v<Windows, TimeInterval>, Outputs<WindowResult<Key, Value>, T>,
                       Outputs<PolicyResult<Key, Value>>>;

/// Aggregates a policy window in a job, on one thread.
template <class T, class KeyOf, class Windows, class Summary, class Key = KeyFrom<KeyOf, T>>
class PolicyOperator final
    : public Operator<Inputs<T>, OutputsOf<T, Windows, Key, ValueOf<Summary>>> {
  using Keeper = AggregateKeeper<T, Key, Summary, PolicyOperator>;
  static constexpr bool hasPanes = std::is_same_v<Windows, TimeInterval>;
  static constexpr bool byMarkers = std::is_same_v<Windows, Tumbling<Punct>>;

 public:
  /// A checkpoint is refused unless it has the same `description`.
  PolicyOperator(KeyOf keyOf, const Windows& windows, Summary summary,
                 const AggregateOptions<Key>& options, std::string description)
      : PolicyOperator::Operator(modelFor(options.punctuate)),
        keyOf_(std::move(keyOf)),
        keeper_(std::move(summary), options, *this),
        engine_(windows, options.eviction, keeper_),
        checksAge_(options.eviction.ageMax != Duration::max()),
        state_(*this, std::move(description)) {
    this->declareState(state_);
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

 private:
  friend Keeper;

  class State final : public StateHandler {
   public:
    State(PolicyOperator& op, std::string description)
        : op_(op), description_(std::move(description)) {}

    std::string describeState() const override { return description_; }
    void drain() override { op_.advanceClock(); }

    void checkpoint(Checkpoint& checkpoint) override {
      checkpoint << op_.keeper_.arrival;
      op_.engine_.save(checkpoint);
    }

    void reset(Checkpoint& checkpoint) override {
      const auto arrival = checkpoint.take<Arrival>();
      op_.engine_.load(checkpoint);
      op_.keeper_.arrival = arrival;
      op_.setNextTimer();
    }

    void resetToInitialState() override {
      op_.engine_.clear();
      op_.keeper_.arrival = 0;
      op_.setNextTimer();
    }

   private:
    PolicyOperator& op_;
    std::string description_;
  };

  static OperatorModel modelFor(bool punctuate) {
    OperatorModel model{.inputs = {{.punctuation = InputPunctuation::WindowBound,
                                    .punctuationWindow = byMarkers,
                                    .needsEventTime = hasPanes}}};
    model.outputs.push_back({punctuate ? OutputPunctuation::Generating : OutputPunctuation::Free});
    if (hasPanes) model.outputs.push_back({.time = OutputTime::None});
    return model;
  }

  void onWatermark([[maybe_unused]] Timestamp watermark) override {
    if constexpr (hasPanes) engine_.advanceWatermark(watermark);
  }

  void advanceClock() {
    if (!engine_.hasTimer && !checksAge_) return;
    engine_.advanceClock(this->now());
    setNextTimer();
  }

  void setNextTimer() {
    if constexpr (Engine<Windows, Keeper>::hasTimer) this->setTimer(engine_.nextTimer());
  }

  void insert(const T& tuple, const Key& key) {
    if constexpr (hasPanes) {
      if (engine_.insert(tuple, key, this->eventTime())) return;
      lost_.add();
      this->template submit<1>(tuple);
    } else {
      engine_.insert(tuple, key);
    }
  }

  void finish() {
    engine_.forEach([this](const auto& place) {
      if (keeper_.options().flushOnFinal && Keeper::uncovered(place) > 0) keeper_.fire(place);
      unflushed_.add(static_cast<std::int64_t>(Keeper::uncovered(place)));
    });
    engine_.clear();
  }

  void result(const Key& key, ValueOf<Summary>&& value, [[maybe_unused]] const Pane* pane,
              [[maybe_unused]] std::int64_t firing) {
    if constexpr (hasPanes) {
      const Timestamp time = std::min(pane->interval.last(), maxTime - tick);
      // Otherwise the watermark in force would depend on where the batches end.
      this->submitWatermark(saturatingAdd(time, -tick));
      this->submitAt(time, {pane->interval, key, std::move(value), pane->timing(), false, firing});
    } else {
      this->submit(PolicyResult<Key, ValueOf<Summary>>{key, std::move(value)});
    }
  }

  void endFiring() {
    if (keeper_.options().punctuate) this->submit(Punctuation::WindowMarker);
  }

  void lose(std::size_t tuples) { lost_.add(static_cast<std::int64_t>(tuples)); }

  KeyOf keyOf_;
  Keeper keeper_;
  Engine<Windows, Keeper> engine_;
  bool checksAge_;
  State state_;
  Counter& lost_ = this->counter(hasPanes ? "late" : "evicted");
  Counter& unflushed_ = this->counter("unflushed");
};

}  // namespace weir::detail::policy
