#pragma once

// An evictor removes tuples from a window, for good, each time the window emits. It is any function
// of the form `void(std::vector<weir::Element<T>>& elements, weir::Window)`. A window with an
// evictor keeps its tuples, and aggregates them again for each result.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "weir/core/fields.h"
#include "weir/core/time.h"
#include "weir/window/aggregate.h"
#include "weir/window/detail/distance.h"
#include "weir/window/time_windows.h"

namespace weir {

namespace detail {
std::size_t checkedEvictorCount(std::int64_t count);
}

/// A tuple in a window. A window's elements are in order of arrival.
template <class T>
struct Element {
  T tuple{};
  Timestamp time;
  Arrival arrival = 0;
  friend WEIR_FIELDS(Element, tuple, time, arrival);
};

/// Whether a result still covers the tuples that its firing evicts: it does with `AfterResult`.
enum class Evict { BeforeResult, AfterResult };

/// Keeps the last `count` tuples.
struct CountEvictor {
  explicit CountEvictor(std::int64_t kept) : count(detail::checkedEvictorCount(kept)) {}
  std::size_t count;

  std::string describe() const { return "CountEvictor(" + std::to_string(count) + ")"; }

  void operator()(auto& elements, Window) const {
    elements.erase(elements.begin(), elements.end() - std::min(count, elements.size()));
  }
};

/// Removes the tuples that are `span` or more behind the window's greatest time.
struct TimeEvictor {
  explicit TimeEvictor(Duration kept) : span(kept) { detail::checkThreshold(kept >= Duration{}); }
  Duration span;

  std::string describe() const { return "TimeEvictor(" + toString(span) + ")"; }

  void operator()(auto& elements, Window) const {
    Timestamp greatest = minTime;
    for (const auto& element : elements) greatest = std::max(greatest, element.time);
    const Timestamp cutoff = saturatingAdd(greatest, -span);
    std::erase_if(elements, [&](const auto& element) { return element.time <= cutoff; });
  }
};

/// Removes the tuples whose value is `threshold` or more from the last tuple's.
template <class Selector, class Threshold>
struct DeltaEvictor {
  DeltaEvictor(Selector value, Threshold limit) : selector(std::move(value)), threshold(limit) {
    detail::checkThreshold(limit >= Threshold{});
  }
  Selector selector;
  Threshold threshold;

  std::string describe() const {
    return "DeltaEvictor(" + detail::describeThreshold(threshold) + ")";
  }

  void operator()(auto& elements, Window) const {
    const auto last = std::invoke(selector, elements.back().tuple);
    std::erase_if(elements, [&](const auto& element) {
      return detail::compareDistance(std::invoke(selector, element.tuple), last, threshold) >= 0;
    });
  }
};

}  // namespace weir
