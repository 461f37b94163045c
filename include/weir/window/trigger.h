#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "weir/core/checkpoint.h"
#include "weir/core/time.h"
#include "weir/window/detail/timer_set.h"
#include "weir/window/time_windows.h"

namespace weir {

/// What a trigger wants done with its window. Firing emits a result unless the window is empty.
/// Purging drops the contents and nothing else.
enum class TriggerResult : std::uint8_t { Continue = 0, Fire = 1, Purge = 2, FireAndPurge = 3 };

/// Does what either asks.
constexpr TriggerResult operator|(TriggerResult a, TriggerResult b) {
  return static_cast<TriggerResult>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}
constexpr bool fires(TriggerResult result) { return (result | TriggerResult::Fire) == result; }
constexpr bool purges(TriggerResult result) { return (result | TriggerResult::Purge) == result; }
constexpr TriggerResult fireIf(bool condition) {
  return condition ? TriggerResult::Fire : TriggerResult::Continue;
}

/// A trigger's state and timers for one window of one key. The engine owns both, so it can save
/// them, and it frees them with the window.
template <class State>
class TriggerContext {
 public:
  TriggerContext(State& state, const detail::TriggerCall& call) : state_(state), call_(call) {}

  /// `State{}` in a new window.
  State& state() const { return state_; }

  Timestamp watermark() const { return call_.watermark; }
  /// The wall clock.
  Timestamp now() const { return call_.now; }

  /// Has `onEventTime` called once the watermark has reached `time`; if it already has, when it
  /// next rises. Setting a time twice makes one timer.
  void setEventTimer(Timestamp time) { call_.timers->event.add(time, call_.owner); }
  void deleteEventTimer(Timestamp time) { call_.timers->event.remove(time, call_.owner); }

  /// Likewise for `onProcessingTime` and the wall clock.
  void setProcessingTimer(Timestamp time) { call_.timers->processing.add(time, call_.owner); }
  void deleteProcessingTimer(Timestamp time) { call_.timers->processing.remove(time, call_.owner); }

 private:
  template <class, class...>
  friend class CompositeTrigger;

  State& state_;
  detail::TriggerCall call_;
};

/// The state of a trigger that needs none.
struct Stateless {};

/// Decides when a window emits. One object serves every window, on any thread, so its members are
/// its settings, and what it must remember is in `context.state()`. To be checkpointed, a struct
/// used as `State` needs a `WEIR_FIELDS` list.
///
/// Besides the hooks below, a trigger has one that knows the tuple's type. It is called after the
/// tuple has been added to the window:
///
///     TriggerResult onElement(const T& tuple, Timestamp time, Window, Context&) const;
template <class StateType = Stateless>
class Trigger {
 public:
  using State = StateType;
  using Context = TriggerContext<State>;

  /// How many triggers within this one have timers of their own.
  static constexpr std::size_t timerOwners = 1;

  virtual ~Trigger() = default;

  /// For each of its event timers, and once at the window's cleanup time whether or not it has a
  /// timer there (unless that time is `maxTime`).
  virtual TriggerResult onEventTime(Timestamp /*time*/, Window, Context&) const {
    return TriggerResult::Continue;
  }

  /// For each of its timers on the wall clock.
  virtual TriggerResult onProcessingTime(Timestamp /*time*/, Window, Context&) const {
    return TriggerResult::Continue;
  }

  /// The trigger and its settings, in words. A checkpoint is refused if this has changed.
  virtual std::string describe() const {
    return "a trigger with the state " + detail::describeSaved<State>();
  }

  /// Sessions refuse a trigger that says no.
  virtual bool canMerge() const { return false; }

  /// When a tuple has extended a session or joined several. The context is the new window's, with
  /// a fresh state and no timers. Each absorbed session then gets `clear`, and neither hook.
  virtual void onMerge(Window, std::span<const State> /*absorbed*/, Context&) const {}

  /// Drops the state and timers. It may be called several times for one window. Outside merges,
  /// only the defaults of the next two hooks call it.
  virtual void clear(Window, Context&) const = 0;

  /// After every result, whatever caused it, and before any purge. A vote to fire does not mean
  /// that the window has: it may be empty, or a trigger around this one may disagree.
  virtual void onFire(Window window, Context& context) const { clear(window, context); }

  /// Once a window, last, even if it is empty: at its cleanup time or the end of the stream.
  /// Returning true emits one more result, marked `isFinal`.
  virtual bool onCleanup(Window window, Context& context) const {
    clear(window, context);
    return false;
  }
};

/// A trigger whose state and timers outlive its results, as in Flink 2.2. Derive from this to port
/// a Flink trigger unchanged.
template <class State = Stateless>
class FlinkTrigger : public Trigger<State> {
 public:
  void onFire(Window, TriggerContext<State>&) const override {}
};

namespace detail {

template <class Chosen>
concept IsTrigger = std::derived_from<Chosen, Trigger<typename Chosen::State>>;

/// A hook that is not const hides the base's, and could keep what no checkpoint saves.
template <class Chosen, class T>
concept HasHooks = requires(const Chosen& trigger, const T& tuple, Timestamp time, Window window,
                            std::span<const typename Chosen::State> absorbed,
                            TriggerContext<typename Chosen::State>& context) {
  { trigger.onElement(tuple, time, window, context) } -> std::same_as<TriggerResult>;
  trigger.onEventTime(time, window, context);
  trigger.onProcessingTime(time, window, context);
  trigger.onMerge(window, absorbed, context);
  trigger.onFire(window, context);
  trigger.onCleanup(window, context);
};

}  // namespace detail
}  // namespace weir
