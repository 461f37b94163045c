#pragma once

// The functions of spl.collection that search a list.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "weir/spl/detail/functions/lists.h"

namespace weir::spl::fn {

template <class T>
bool has(const std::vector<T>& values, const Element<T>& value) {
  return std::find(values.begin(), values.end(), value) != values.end();
}

template <class T>
std::int32_t countDistinct(const std::vector<T>& values) {
  return fn::size(fn::toSet(values));
}

/// Tests whether a value is, or is not, among `items`. It hashes a list too long to scan.
template <class T>
class Membership {
 public:
  Membership(const std::vector<T>& items, bool wanted) : items_(items), wanted_(wanted) {
    if (items.size() > 16) hashed_ = fn::toSet(items);
  }

  bool operator()(const T& value) const {
    if (hashed_.empty()) return fn::has(items_, value) == wanted_;
    // A set finds a NaN, and a scan does not.
    const auto found = hashed_.find(value);
    return (found != hashed_.end() && *found == value) == wanted_;
  }

 private:
  const std::vector<T>& items_;
  Set<T> hashed_;
  bool wanted_;
};

template <class T, class Test>
Indexes allWhere(const std::vector<T>& values, const Test& test) {
  Indexes found;
  for (std::int32_t i = 0; i < fn::size(values); ++i) {
    if (test(values[i])) found.push_back(i);
  }
  return found;
}

template <class T, class Test>
std::int32_t firstWhere(const std::vector<T>& values, std::int32_t from, const Test& test) {
  for (std::int32_t i = std::max(from, 0); i < fn::size(values); ++i) {
    if (test(values[i])) return i;
  }
  return -1;
}

template <class T, class Test>
std::int32_t lastWhere(const std::vector<T>& values, std::int32_t from, const Test& test) {
  for (std::int32_t i = std::min(from, fn::size(values) - 1); i >= 0; --i) {
    if (test(values[i])) return i;
  }
  return -1;
}

template <class T>
Indexes find(const std::vector<T>& values, const Element<T>& item) {
  return allWhere(values, [&](const T& value) { return value == item; });
}

template <class T>
Indexes findOf(const std::vector<T>& values, const std::vector<T>& items) {
  return allWhere(values, Membership<T>(items, true));
}

template <class T>
Indexes findNotOf(const std::vector<T>& values, const std::vector<T>& items) {
  return allWhere(values, Membership<T>(items, false));
}

template <class T>
std::int32_t findFirst(const std::vector<T>& values, const Element<T>& item,
                       std::int32_t from = 0) {
  return firstWhere(values, from, [&](const T& value) { return value == item; });
}

template <class T>
std::int32_t findLast(const std::vector<T>& values, const Element<T>& item, std::int32_t from) {
  return lastWhere(values, from, [&](const T& value) { return value == item; });
}

template <class T>
std::int32_t findFirst(const std::vector<T>& values, const std::vector<T>& run,
                       std::int32_t from = 0) {
  const auto found = std::search(placeIn(values, from), values.end(), run.begin(), run.end());
  return found == values.end() ? -1 : static_cast<std::int32_t>(found - values.begin());
}

/// The run must end at or before `last`.
template <class T>
std::int32_t findLast(const std::vector<T>& values, const std::vector<T>& run, std::int32_t last) {
  const auto end = placeIn(values, std::int64_t{last} + 1);
  const auto found = std::find_end(values.begin(), end, run.begin(), run.end());
  return found == end ? -1 : static_cast<std::int32_t>(found - values.begin());
}

template <class T>
std::int32_t findFirstOf(const std::vector<T>& values, const std::vector<T>& items,
                         std::int32_t from = 0) {
  return firstWhere(values, from, Membership<T>(items, true));
}

template <class T>
std::int32_t findFirstNotOf(const std::vector<T>& values, const std::vector<T>& items,
                            std::int32_t from = 0) {
  return firstWhere(values, from, Membership<T>(items, false));
}

template <class T>
std::int32_t findLastOf(const std::vector<T>& values, const std::vector<T>& items,
                        std::int32_t from) {
  return lastWhere(values, from, Membership<T>(items, true));
}

template <class T>
std::int32_t findLastNotOf(const std::vector<T>& values, const std::vector<T>& items,
                           std::int32_t from) {
  return lastWhere(values, from, Membership<T>(items, false));
}

}  // namespace weir::spl::fn
