#pragma once

// When a policy fires: a sliding window then triggers, and a tumbling one flushes.

#include <cstddef>
#include <optional>

#include "weir/window/policy/detail/delta.h"
#include "weir/window/policy/policies.h"

namespace weir::detail::policy {

/// Never fires. A rule hides what it does otherwise.
struct QuietRule {
  /// Of one partition.
  struct State {};

  /// Whether it fires as the tuple arrives, before the window has changed.
  static bool firesBefore(auto& /*state*/, const auto& /*tuple*/) { return false; }
  /// Whether it fires once the tuple is in.
  static bool firesAfter(auto& /*state*/) { return false; }
  /// Whether the state differs from a new partition's.
  static bool remembers(const auto& /*state*/) { return false; }
  /// Between ticks; zero for none.
  static Duration period() { return {}; }
};

template <class T, class Policy>
struct TriggerRule;

template <class T>
struct TriggerRule<T, Punct> : QuietRule {
  explicit TriggerRule(Punct /*policy*/) {}
};

template <class T>
struct TriggerRule<T, Time> : QuietRule {
  explicit TriggerRule(Time policy) : time(policy) {}
  Duration period() const { return time.period; }

  Time time;
};

template <class T>
struct TriggerRule<T, weir::Count> : QuietRule {
  /// Tuples since it last fired.
  using State = std::size_t;

  explicit TriggerRule(weir::Count policy) : count(policy.tuples) {}

  bool firesAfter(State& seen) const {
    if (count <= 1) return count == 1;
    if (++seen == count) seen = 0;
    return seen == 0;
  }
  static bool remembers(State seen) { return seen != 0; }

  std::size_t count;
};

template <class T, class Selector, class Threshold>
struct TriggerRule<T, Delta<Selector, Threshold>> : QuietRule {
  using Measure = DeltaOf<T, Delta<Selector, Threshold>>;
  /// The attribute of the first tuple, or of the last that fired.
  using State = std::optional<typename Measure::Value>;

  explicit TriggerRule(const Delta<Selector, Threshold>& policy) : delta{policy} {}

  bool firesBefore(State& reference, const T& tuple) const {
    const auto value = delta.valueOf(tuple);
    const bool fires = reference && delta.exceeds(value, *reference);
    if (fires || !reference) reference = value;
    return fires;
  }
  static bool remembers(const State& reference) { return reference.has_value(); }

  Measure delta;
};

}  // namespace weir::detail::policy
