#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <string>
#include <type_traits>

#include "weir/core/time.h"

namespace weir::detail {

void checkThreshold(bool notNegative);

/// The shortest text that reads back as the same number.
std::string exactText(double number);

template <class Threshold>
std::string describeThreshold(const Threshold& threshold) {
  if constexpr (std::is_integral_v<Threshold>) {
    return std::to_string(threshold);
  } else if constexpr (std::is_floating_point_v<Threshold>) {
    return exactText(static_cast<double>(threshold));
  } else {
    return toString(std::chrono::duration_cast<Duration>(threshold));
  }
}

/// Compares `abs(a - b)` with `threshold`, for numbers or times, without overflow.
template <class Value, class Threshold>
std::partial_ordering compareDistance(const Value& a, const Value& b, const Threshold& threshold) {
  if constexpr (requires { a.time_since_epoch(); }) {
    return compareDistance(a.time_since_epoch(), b.time_since_epoch(), threshold);
  } else if constexpr (requires { a.count(); }) {
    using Common = std::common_type_t<Value, Threshold>;
    return compareDistance(Common(a).count(), Common(b).count(), Common(threshold).count());
  } else if constexpr (std::is_integral_v<Value> && std::is_integral_v<Threshold>) {
    const __int128_t difference = __int128_t{a} - b;
    return (difference < 0 ? -difference : difference) <=> __int128_t{threshold};
  } else {
    const auto x = static_cast<double>(a), y = static_cast<double>(b);
    return (x < y ? y - x : x - y) <=> static_cast<double>(threshold);
  }
}

/// What a pointer to a member, or a function of a named type of tuple, returns.
template <class Selector>
struct SelectedBy {
  using Type =
      std::decay_t<typename decltype(std::function(std::declval<Selector>()))::result_type>;
};
template <class Member, class Owner>
struct SelectedBy<Member Owner::*> {
  using Type = std::decay_t<std::invoke_result_t<Member Owner::*, const Owner&>>;
};

}  // namespace weir::detail
