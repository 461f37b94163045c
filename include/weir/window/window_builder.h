#pragma once

#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/core/error.h"
#include "weir/window/aggregate.h"
#include "weir/window/assigners.h"
#include "weir/window/detail/contents.h"
#include "weir/window/detail/session_windows.h"
#include "weir/window/detail/sliced_windows.h"
#include "weir/window/detail/triggered_windows.h"
#include "weir/window/triggers.h"

namespace weir {

namespace detail {

template <class A>
concept Assigner =
    std::is_same_v<A, TimeWindows> || std::is_same_v<A, GlobalWindow> || isInstance<A, Sessions>;

/// Stands for `EventTimeTrigger` while nothing has been asked for that needs a trigger at all.
struct DefaultTrigger {};
/// Likewise, once empty windows have been asked for.
struct DefaultTriggerWithEmpty {};

struct WindowSettings {
  Duration lateness{};
  Evict evict = Evict::BeforeResult;
  bool punctuate = false;
  bool flushes = false;
};

void checkLateness(Duration lateness);
void checkTriggerMerges(bool canMerge);

}  // namespace detail

/// Event-time windows that are being described. `aggregate` completes them, and picks the fastest
/// algorithm that can do what has been asked. `Host` makes them a step of a pipeline, or an
/// `EventTimeWindow`.
template <class T, class Host, class KeyOf, class Assigner, class Trigger = detail::DefaultTrigger,
          class Evictor = detail::NoEvictor>
class WindowBuilder {
  static constexpr bool withEmpty = std::is_same_v<Trigger, detail::DefaultTriggerWithEmpty>;
  static constexpr bool plain = withEmpty || std::is_same_v<Trigger, detail::DefaultTrigger>;
  static constexpr bool merging = detail::isInstance<Assigner, Sessions>;

 public:
  WindowBuilder(Host host, KeyOf keyOf, Assigner assigner, Trigger trigger = {},
                Evictor evictor = {}, detail::WindowSettings settings = {})
      : host_(std::move(host)),
        keyOf_(std::move(keyOf)),
        assigner_(std::move(assigner)),
        trigger_(std::move(trigger)),
        evictor_(std::move(evictor)),
        settings_(settings) {}

  /// In place of `EventTimeTrigger`.
  template <class Chosen>
  auto trigger(Chosen chosen) const {
    static_assert(detail::IsTrigger<Chosen>,
                  "a trigger derives from weir::Trigger, as CountTrigger does; Count, Delta and "
                  "Time are for policy windows");
    static_assert(!detail::IsTrigger<Chosen> || detail::HasHooks<Chosen, T>,
                  "a trigger needs TriggerResult onElement(const Tuple&, Timestamp, Window, "
                  "Context&) const, and every hook is const: keep what changes in context.state()");
    if (merging) detail::checkTriggerMerges(chosen.canMerge());
    return with(std::move(chosen), evictor_, settings_);
  }

  /// Keeps each window for this long after its last instant, to take tuples that come late.
  auto lateness(Duration allowed) const {
    detail::checkLateness(allowed);
    detail::WindowSettings settings = settings_;
    settings.lateness = allowed;
    return with(actualTrigger(), evictor_, settings);
  }

  /// Removes tuples each time that a window emits: see evictors.h.
  template <class Chosen>
  auto evictor(Chosen chosen, Evict when = Evict::BeforeResult) const {
    detail::WindowSettings settings = settings_;
    settings.evict = when;
    return with(actualTrigger(), std::move(chosen), settings);
  }

  /// Gives a result for windows with no tuple too, from the first that has one. Aggregates with no
  /// answer for no tuples, such as `max`, then give a `std::optional`.
  auto emitEmpty() const {
    static_assert(std::is_same_v<detail::KeyFrom<KeyOf, T>, NoKey>,
                  "only windows without a key can be emitted empty: which keys would they have?");
    static_assert(plain && std::is_same_v<Assigner, TimeWindows>,
                  "emitEmpty needs windows with fixed bounds, and no trigger, lateness or evictor");
    return with(detail::DefaultTriggerWithEmpty(), evictor_, settings_);
  }

  /// In a pipeline, sends a window marker after the results that fire together.
  auto punctuate() const {
    WindowBuilder copy = *this;
    copy.settings_.punctuate = true;
    return copy;
  }

  /// A `WindowResult` each time that a window of a key fires.
  template <class... Aggregates>
  auto aggregate(const Aggregates&... aggregates) const {
    std::vector<std::string> names{detail::nameOf(detail::bindAggregate<T>(aggregates))...};
    const auto make = [self = withoutHost(), all = aggregateOf<T, withEmpty>(aggregates...)] {
      return self.shard(all);
    };
    return host_.complete(make, std::move(names), settings_.punctuate);
  }

 private:
  template <class, class, class, class, class, class>
  friend class WindowBuilder;

  template <class OtherTrigger, class OtherEvictor>
  auto with(OtherTrigger trigger, OtherEvictor evictor, detail::WindowSettings settings) const {
    static_assert(!withEmpty, "emitEmpty allows no trigger, lateness or evictor");
    return WindowBuilder<T, Host, KeyOf, Assigner, OtherTrigger, OtherEvictor>(
        host_, keyOf_, assigner_, std::move(trigger), std::move(evictor), settings);
  }

  auto withoutHost() const {
    return WindowBuilder<T, std::nullptr_t, KeyOf, Assigner, Trigger, Evictor>(
        nullptr, keyOf_, assigner_, trigger_, evictor_, settings_);
  }

  auto actualTrigger() const {
    if constexpr (plain) {
      return EventTimeTrigger();
    } else {
      return trigger_;
    }
  }

  template <class All>
  auto shard(const All& all) const {
    using namespace detail;
    if constexpr (plain && std::is_same_v<Assigner, TimeWindows>) {
      return SlicedWindows<T, KeyOf, All>(assigner_, keyOf_, all, withEmpty);
    } else if constexpr (plain && merging && Mergeable<All>) {
      return SessionWindows<T, KeyOf, Assigner, All>(assigner_, keyOf_, all);
    } else if constexpr (std::is_same_v<Evictor, NoEvictor> && (!merging || Mergeable<All>)) {
      return triggered(FoldedContents<T, All>{all});
    } else {
      return triggered(StoredContents<T, All, Evictor>{all, evictor_, settings_.evict});
    }
  }

  template <class Contents>
  auto triggered(Contents contents) const {
    return detail::TriggeredWindows<T, KeyOf, Assigner, decltype(actualTrigger()), Contents>(
        assigner_, keyOf_, actualTrigger(), std::move(contents), settings_.lateness,
        settings_.flushes);
  }

  Host host_;
  KeyOf keyOf_;
  Assigner assigner_;
  Trigger trigger_;
  Evictor evictor_;
  detail::WindowSettings settings_;
};

}  // namespace weir
