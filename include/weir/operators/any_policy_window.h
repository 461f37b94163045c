#pragma once

// A window whose type is no part of an operator's, so that Sort and Join are compiled once.

#include <cstdint>
#include <functional>
#include <optional>
#include <type_traits>

#include "weir/core/key.h"
#include "weir/window/policy/policies.h"

namespace weir {
namespace detail {

/// A policy window whose tuples fire it one by one, if it slides.
struct WindowShape {
  enum class Policy { Count, Time, Punct, WholeDelta, FloatDelta, DoubleDelta, Panes };

  WindowShape();
  WindowShape(const WindowShape& other);
  WindowShape& operator=(const WindowShape& other);
  ~WindowShape();

  void set(weir::Count tuples);
  void set(Time time);
  void set(Punct punct);
  void set(const TimeInterval& interval);
  /// Throws `UsageError` unless the trigger is 1.
  void slideBy(weir::Count trigger);

  Policy policy = Policy::Count;
  bool slides = false;
  /// A count, a time in nanoseconds, or the threshold of a `WholeDelta`.
  std::uint64_t size = 0;
  double threshold = 0;
  /// A delta's attribute.
  std::function<std::int64_t(const void* tuple)> whole;
  std::function<double(const void* tuple)> real;
  std::optional<TimeInterval> panes;
};

}  // namespace detail

/// What `tumbling`, `sliding` or `timeInterval` gives, over tuples of type `T`. A sliding window
/// must keep the default trigger.
template <class T>
class AnyPolicyWindow : public detail::WindowShape {
 public:
  template <class P>
  AnyPolicyWindow(const Tumbling<P>& window) {
    set(window.policy);
  }

  template <class P>
  AnyPolicyWindow(const Sliding<P, Count>& window) {
    set(window.eviction);
    slideBy(window.trigger);
  }

  AnyPolicyWindow(const TimeInterval& window) { set(window); }

 private:
  using WindowShape::set;

  template <class Selector, class Threshold>
  void set(const Delta<Selector, Threshold>& delta) {
    using Value = std::decay_t<std::invoke_result_t<const Selector&, const T&>>;
    const auto valueOf = [selector = delta.selector](const void* tuple) -> Value {
      return std::invoke(selector, *static_cast<const T*>(tuple));
    };
    if constexpr (std::is_floating_point_v<Value>) {
      policy = std::is_same_v<Value, float> ? Policy::FloatDelta : Policy::DoubleDelta;
      threshold = static_cast<double>(delta.threshold);
      real = valueOf;
    } else {
      static_assert(detail::Chrono<Value> == detail::Chrono<Threshold> &&
                        !std::is_floating_point_v<Threshold>,
                    "a delta's threshold is an integer for an integer, and a duration for a time");
      policy = Policy::WholeDelta;
      size = static_cast<std::uint64_t>(wholeOf(delta.threshold));
      // The upper half of the unsigned range stays above the lower.
      constexpr std::int64_t shift = std::is_unsigned_v<Value> ? INT64_MIN : 0;
      whole = [valueOf](const void* tuple) { return wholeOf(valueOf(tuple)) ^ shift; };
    }
  }

  template <class Value>
  static std::int64_t wholeOf(Value value) {
    if constexpr (detail::isInstance<Value, std::chrono::time_point>) {
      return wholeOf(value.time_since_epoch());
    } else if constexpr (detail::Chrono<Value>) {
      return std::chrono::duration_cast<Duration>(value).count();
    } else {
      return static_cast<std::int64_t>(value);
    }
  }
};

}  // namespace weir
