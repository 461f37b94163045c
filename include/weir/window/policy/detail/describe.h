#pragma once

// Windows in words, as SPL spells them. A checkpoint starts with these, so that another window
// refuses it.

#include <chrono>
#include <string>
#include <type_traits>

#include "weir/window/policy/policies.h"

namespace weir::detail::policy {

std::string describe(weir::Count count);
std::string describe(Time time);
std::string describe(Punct punct);
/// Empty, or such as ", partitionCount(10)".
std::string describe(const PartitionEviction& eviction);

/// The shortest text that reads back as the same number.
std::string exactText(double number);

template <class T, class Policy>
std::string describePolicy(const Policy& policy) {
  if constexpr (isInstance<Policy, Delta>) {
    using Threshold = decltype(policy.threshold);
    std::string text = "delta(" + std::string(fieldName<T>(policy.selector));
    if (text.back() != '(') text += ", ";
    if constexpr (std::is_integral_v<Threshold>) {
      return text + std::to_string(policy.threshold) + ")";
    } else if constexpr (std::is_floating_point_v<Threshold>) {
      return text + exactText(static_cast<double>(policy.threshold)) + ")";
    } else {
      return text + toString(std::chrono::duration_cast<Duration>(policy.threshold)) + ")";
    }
  } else {
    return describe(policy);
  }
}

template <class T, class Policy>
std::string describeWindow(const Tumbling<Policy>& window) {
  return "tumbling, " + describePolicy<T>(window.policy);
}

template <class T, class EvictionPolicy, class TriggerPolicy>
std::string describeWindow(const Sliding<EvictionPolicy, TriggerPolicy>& window) {
  return "sliding, " + describePolicy<T>(window.eviction) + ", " +
         describePolicy<T>(window.trigger);
}

template <class T>
std::string describeWindow(const TimeInterval& window) {
  return window.description;
}

}  // namespace weir::detail::policy
