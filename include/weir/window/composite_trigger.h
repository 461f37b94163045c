#pragma once

#include <cstddef>
#include <span>
#include <tuple>
#include <utility>

#include "weir/core/fields.h"
#include "weir/window/trigger.h"

namespace weir {

/// The state of a `CompositeTrigger` for one window.
template <class Own, class... ChildStates>
struct CompositeState {
  Own own{};
  std::tuple<ChildStates...> children;
  friend WEIR_FIELDS(CompositeState, own, children);
};

/// The base of a trigger that is made of others. As it stands it passes every hook to every child,
/// and does what any of them asks. Each child has a state and timers of its own, and hears only of
/// its own timers. `context.state().own` is the composite's.
template <class Own, class... Children>
class CompositeTrigger : public Trigger<CompositeState<Own, typename Children::State...>> {
 public:
  using State = CompositeState<Own, typename Children::State...>;
  using Context = TriggerContext<State>;

  static constexpr std::size_t timerOwners = (Children::timerOwners + ... + 1);
  static_assert(timerOwners < 64, "a trigger may be made of at most 63");

  explicit CompositeTrigger(Children... children) : children_(std::move(children)...) {}

  template <class T>
  TriggerResult onElement(const T& tuple, Timestamp time, Window window, Context& context) const {
    return poll(false, window, context, [&](const auto& child, auto& own) {
      return child.onElement(tuple, time, window, own);
    });
  }

  TriggerResult onEventTime(Timestamp time, Window window, Context& context) const override {
    return poll(true, window, context,
                [&](const auto& child, auto& own) { return child.onEventTime(time, window, own); });
  }

  TriggerResult onProcessingTime(Timestamp time, Window window, Context& context) const override {
    return poll(true, window, context, [&](const auto& child, auto& own) {
      return child.onProcessingTime(time, window, own);
    });
  }

  /// Its children, in brackets.
  std::string describe() const override {
    std::string text;
    std::apply(
        [&](const auto&... child) {
          ((text += (text.empty() ? "" : ", ") + child.describe()), ...);
        },
        children_);
    return "(" + text + ")";
  }

  bool canMerge() const override {
    return std::apply([](const auto&... child) { return (child.canMerge() && ...); }, children_);
  }

  void onMerge(Window window, std::span<const State> absorbed, Context& context) const override {
    forEachChild(context, [&]<class Child>(auto index, const Child& child, auto& own) {
      const auto stateAt = [&](std::size_t i) { return std::get<index>(absorbed[i].children); };
      detail::StateList<typename Child::State> states;
      child.onMerge(window, states.assign(absorbed.size(), stateAt), own);
    });
  }

  void clear(Window window, Context& context) const override {
    forEachChild(context, [&](auto, const auto& child, auto& own) { child.clear(window, own); });
    context.state().own = {};
  }

  void onFire(Window window, Context& context) const override {
    forEachChild(context, [&](auto, const auto& child, auto& own) { child.onFire(window, own); });
  }

  bool onCleanup(Window window, Context& context) const override {
    bool emit = false;
    forEachChild(context, [&](auto, const auto& child, auto& own) {
      emit = child.onCleanup(window, own) || emit;
    });
    return emit;
  }

 protected:
  /// One for each child, in order.
  using Votes = std::span<const TriggerResult, sizeof...(Children)>;

  /// Whether child number `index` hears of tuples now.
  virtual bool listens(std::size_t /*index*/, Window, Context&) const { return true; }

  /// Makes one answer from the children's. A child that was not asked votes to continue.
  virtual TriggerResult decide(Votes votes, Window, Context&) const {
    TriggerResult result = TriggerResult::Continue;
    for (const TriggerResult vote : votes) result = result | vote;
    return result;
  }

  /// Calls `visit(index, child, childContext)` for each. The index is a `std::integral_constant`.
  template <class Visit>
  void forEachChild(Context& context, const Visit& visit) const {
    detail::TriggerCall call = context.call_;
    call.owner <<= 1;
    const auto one = [&]<class Child>(auto index, const Child& child) {
      TriggerContext<typename Child::State> own(std::get<index>(context.state().children), call);
      visit(index, child, own);
      call.owner <<= Child::timerOwners;
    };
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      (one(std::integral_constant<std::size_t, I>(), std::get<I>(children_)), ...);
    }(std::index_sequence_for<Children...>());
  }

 private:
  template <class Ask>
  TriggerResult poll(bool forTimer, Window window, Context& context, const Ask& ask) const {
    TriggerResult votes[sizeof...(Children)] = {};
    forEachChild(context, [&]<class Child>(auto index, const Child& child, auto& own) {
      const detail::TimerOwners within = (own.call_.owner << Child::timerOwners) - own.call_.owner;
      if (forTimer ? (own.call_.due & within) != 0 : listens(index, window, context)) {
        votes[index] = ask(child, own);
      }
    });
    return decide(votes, window, context);
  }

  std::tuple<Children...> children_;
};

}  // namespace weir
