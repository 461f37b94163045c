#pragma once

// Windows in words, as SPL spells them. A checkpoint starts with these, so that another window
// refuses it.

#include <string>

#include "weir/window/detail/distance.h"
#include "weir/window/policy/policies.h"

namespace weir::detail::policy {

std::string describe(weir::Count count);
std::string describe(Time time);
std::string describe(Punct punct);
/// Empty, or such as ", partitionCount(10)".
std::string describe(const PartitionEviction& eviction);

template <class T, class Policy>
std::string describePolicy(const Policy& policy) {
  if constexpr (isInstance<Policy, Delta>) {
    std::string text = "delta(" + std::string(fieldName<T>(policy.selector));
    if (text.back() != '(') text += ", ";
    return text + describeThreshold(policy.threshold) + ")";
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
