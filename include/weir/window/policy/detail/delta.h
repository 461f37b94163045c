#pragma once

#include <functional>
#include <type_traits>

#include "weir/core/key.h"
#include "weir/window/detail/distance.h"

namespace weir::detail::policy {

/// A `Delta` over tuples of type `T`.
template <class T, class Policy>
struct DeltaOf {
  Policy policy;

  using Value = std::decay_t<std::invoke_result_t<const decltype(policy.selector)&, const T&>>;
  using Threshold = decltype(policy.threshold);
  static_assert(std::is_arithmetic_v<Value> || Chrono<Value>,
                "a delta's attribute is a number, a time or a duration");
  static_assert(Chrono<Value> == Chrono<Threshold> &&
                    (!std::is_integral_v<Value> || std::is_integral_v<Threshold>),
                "a delta's threshold is an integer for an integer, and a duration for a time");

  Value valueOf(const T& tuple) const { return std::invoke(policy.selector, tuple); }

  bool exceeds(const Value& value, const Value& other) const {
    if constexpr (std::is_floating_point_v<Value>) {
      // In the attribute's own precision, as SPL does.
      return value - other > static_cast<Value>(policy.threshold);
    } else {
      return other < value && std::is_gt(compareDistance(value, other, policy.threshold));
    }
  }
};

}  // namespace weir::detail::policy
