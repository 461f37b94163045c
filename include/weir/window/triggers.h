#pragma once

// The built-in triggers, and the ways to combine triggers.

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <utility>

#include "weir/window/composite_trigger.h"
#include "weir/window/detail/distance.h"
#include "weir/window/trigger.h"

namespace weir {

/// Fires when the watermark reaches the window's last instant, and for each tuple after that.
class EventTimeTrigger final : public FlinkTrigger<> {
 public:
  std::string describe() const override { return "EventTimeTrigger()"; }
  TriggerResult onElement(const auto&, Timestamp, Window window, Context& context) const {
    if (window.last() <= context.watermark()) return TriggerResult::Fire;
    context.setEventTimer(window.last());
    return TriggerResult::Continue;
  }
  TriggerResult onEventTime(Timestamp time, Window window, Context&) const override {
    return fireIf(time == window.last());
  }
  bool canMerge() const override { return true; }
  void onMerge(Window window, std::span<const State>, Context& context) const override {
    if (window.last() > context.watermark()) context.setEventTimer(window.last());
  }
  void clear(Window window, Context& context) const override {
    context.deleteEventTimer(window.last());
  }
};

/// Never fires. In `flushOnCleanup` it gives one result a window, at its cleanup.
class NeverTrigger final : public Trigger<> {
 public:
  std::string describe() const override { return "NeverTrigger()"; }
  TriggerResult onElement(const auto&, Timestamp, Window, Context&) const {
    return TriggerResult::Continue;
  }
  bool canMerge() const override { return true; }
  void clear(Window, Context&) const override {}
};

/// Fires once `count` tuples have come since the window's last result.
class CountTrigger final : public Trigger<std::int64_t> {
 public:
  explicit CountTrigger(std::int64_t count);
  std::string describe() const override;

  TriggerResult onElement(const auto&, Timestamp, Window, Context& context) const {
    return fireIf(++context.state() >= count_);
  }
  bool canMerge() const override { return true; }
  void onMerge(Window, std::span<const State> absorbed, Context& context) const override {
    for (const State count : absorbed) context.state() += count;
  }
  void clear(Window, Context& context) const override { context.state() = 0; }

 private:
  std::int64_t count_;
};

/// Fires at each multiple of `interval` in event time after the window's first tuple, and otherwise
/// as `EventTimeTrigger` does. Its state is the time of the next firing.
class ContinuousEventTimeTrigger final : public FlinkTrigger<std::optional<Timestamp>> {
 public:
  explicit ContinuousEventTimeTrigger(Duration interval);
  std::string describe() const override;

  TriggerResult onElement(const auto&, Timestamp time, Window window, Context& context) const {
    if (window.last() <= context.watermark()) return TriggerResult::Fire;
    context.setEventTimer(window.last());
    if (!context.state()) arm(time - time.time_since_epoch() % interval_, window, context);
    return TriggerResult::Continue;
  }
  TriggerResult onEventTime(Timestamp time, Window window, Context& context) const override;
  bool canMerge() const override { return true; }
  void onMerge(Window, std::span<const State> absorbed, Context& context) const override;
  void clear(Window, Context& context) const override;

 private:
  void arm(Timestamp from, Window window, Context& context) const;

  Duration interval_;
};

/// Fires at each multiple of `interval` on the wall clock after the window's first tuple, and not
/// at the window's end. Its state is the time of the next firing.
class ContinuousProcessingTimeTrigger final : public FlinkTrigger<std::optional<Timestamp>> {
 public:
  explicit ContinuousProcessingTimeTrigger(Duration interval);
  std::string describe() const override;

  TriggerResult onElement(const auto&, Timestamp, Window, Context& context) const {
    if (!context.state()) arm(context);
    return TriggerResult::Continue;
  }
  TriggerResult onProcessingTime(Timestamp time, Window, Context& context) const override;
  bool canMerge() const override { return true; }
  void onMerge(Window, std::span<const State> absorbed, Context& context) const override;
  void clear(Window, Context& context) const override;

 private:
  void arm(Context& context) const;

  Duration interval_;
};

/// Fires when a tuple's value is more than `threshold` from the reference, and makes that value the
/// reference. The window's first tuple sets it. It cannot be used with sessions.
template <class Selector, class Threshold,
          class Value = typename detail::SelectedBy<Selector>::Type>
class DeltaTrigger final : public FlinkTrigger<std::optional<Value>> {
 public:
  using Context = TriggerContext<std::optional<Value>>;

  DeltaTrigger(Selector selector, Threshold threshold)
      : selector_(std::move(selector)), threshold_(threshold) {
    detail::checkThreshold(threshold >= Threshold{});
  }
  std::string describe() const override {
    return "DeltaTrigger(" + detail::describeThreshold(threshold_) + ")";
  }

  TriggerResult onElement(const auto& tuple, Timestamp, Window, Context& context) const {
    const Value value = std::invoke(selector_, tuple);
    std::optional<Value>& reference = context.state();
    const bool exceeds = reference && detail::compareDistance(value, *reference, threshold_) > 0;
    if (exceeds || !reference) reference = value;
    return fireIf(exceeds);
  }
  void clear(Window, Context& context) const override { context.state().reset(); }

 private:
  Selector selector_;
  Threshold threshold_;
};

namespace detail {

template <class Inner>
class Purging final : public CompositeTrigger<Stateless, Inner> {
  using Base = CompositeTrigger<Stateless, Inner>;

 public:
  explicit Purging(Inner inner) : Base(std::move(inner)) {}
  std::string describe() const override { return "purging" + Base::describe(); }

 private:
  TriggerResult decide(typename Base::Votes votes, Window, typename Base::Context&) const override {
    return fires(votes[0]) ? TriggerResult::FireAndPurge : votes[0];
  }
};

/// Its own state says whether a tuple has come since the last result.
template <class Inner>
class FlushOnCleanup final : public CompositeTrigger<bool, Inner> {
  using Base = CompositeTrigger<bool, Inner>;

 public:
  using typename Base::Context, typename Base::State;
  explicit FlushOnCleanup(Inner inner) : Base(std::move(inner)) {}
  std::string describe() const override { return "flushOnCleanup" + Base::describe(); }

  TriggerResult onElement(const auto& tuple, Timestamp time, Window window,
                          Context& context) const {
    context.state().own = true;
    return Base::onElement(tuple, time, window, context);
  }
  void onFire(Window window, Context& context) const override {
    context.state().own = false;
    Base::onFire(window, context);
  }
  bool onCleanup(Window window, Context& context) const override {
    return Base::onCleanup(window, context) || context.state().own;
  }
};

/// Its own state is each child's vote to fire, held until the window emits.
template <class... Children>
class AllTriggers final
    : public CompositeTrigger<std::array<TriggerResult, sizeof...(Children)>, Children...> {
  using Base = CompositeTrigger<std::array<TriggerResult, sizeof...(Children)>, Children...>;

 public:
  using typename Base::Context;
  explicit AllTriggers(Children... children) : Base(std::move(children)...) {}
  std::string describe() const override { return "allOf" + Base::describe(); }

  void onFire(Window window, Context& context) const override {
    context.state().own = {};
    Base::onFire(window, context);
  }

 private:
  TriggerResult decide(typename Base::Votes votes, Window window, Context& context) const override {
    auto& held = context.state().own;
    TriggerResult result = TriggerResult::Continue;
    for (std::size_t i = 0; i < votes.size(); ++i) {
      TriggerResult& into = fires(votes[i]) ? held[i] : result;
      into = into | votes[i];
    }
    const bool all = std::all_of(held.begin(), held.end(), fires);
    return all ? result | Base::decide(held, window, context) : result;
  }
};

template <class Early, class Late>
class EarlyAndLate final : public CompositeTrigger<Stateless, Early, Late> {
  using Base = CompositeTrigger<Stateless, Early, Late>;

 public:
  using typename Base::Context;
  EarlyAndLate(Early early, Late late) : Base(std::move(early), std::move(late)) {}
  std::string describe() const override { return "earlyAndLate" + Base::describe(); }

  TriggerResult onElement(const auto& tuple, Timestamp time, Window window,
                          Context& context) const {
    if (window.last() > context.watermark()) context.setEventTimer(window.last());
    return Base::onElement(tuple, time, window, context);
  }
  TriggerResult onEventTime(Timestamp time, Window window, Context& context) const override {
    const TriggerResult result = Base::onEventTime(time, window, context);
    if (time != window.last()) return result;
    this->forEachChild(context, [&](auto index, const auto& child, auto& own) {
      if (index == 0) child.clear(window, own);
    });
    return result | TriggerResult::Fire;
  }
  void clear(Window window, Context& context) const override {
    context.deleteEventTimer(window.last());
    Base::clear(window, context);
  }

 private:
  bool listens(std::size_t index, Window window, Context& context) const override {
    return (index == 0) == (window.last() > context.watermark());
  }
};

}  // namespace detail

/// Empties the window whenever `inner` fires it.
template <class Inner>
auto purging(Inner inner) {
  return detail::Purging<Inner>(std::move(inner));
}

/// Acts as `inner`, and emits a final result if tuples have come since the last one.
template <class Inner>
auto flushOnCleanup(Inner inner) {
  return detail::FlushOnCleanup<Inner>(std::move(inner));
}

/// Fires when any of the triggers does. All of them hear of each result.
template <class... Triggers>
auto anyOf(Triggers... triggers) {
  return CompositeTrigger<Stateless, Triggers...>(std::move(triggers)...);
}

/// Fires once each of the triggers has voted to, since the last result or merge.
template <class... Triggers>
auto allOf(Triggers... triggers) {
  return detail::AllTriggers<Triggers...>(std::move(triggers)...);
}

/// Fires when the watermark reaches the window's last instant. Before that `early` may fire it too,
/// and afterwards `late`, which by default does for every tuple.
template <class Early, class Late = EventTimeTrigger>
auto earlyAndLate(Early early, Late late = {}) {
  return detail::EarlyAndLate<Early, Late>(std::move(early), std::move(late));
}

}  // namespace weir
