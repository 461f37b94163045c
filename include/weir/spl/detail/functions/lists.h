#pragma once

// The functions of spl.collection that make, change and order lists.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "weir/spl/detail/functions/numbers.h"
#include "weir/spl/detail/functions/sets.h"

namespace weir::spl::fn {

using Indexes = std::vector<std::int32_t>;

/// Throws if `count` is negative.
std::size_t checkedCount(const char* function, const char* what, std::int32_t count);
void checkSelection(std::size_t selectors, std::size_t first, std::size_t second);
/// The positions that `slice` takes from a list of `size` elements.
std::vector<std::uint32_t> slicePositions(std::size_t size, std::int32_t from, std::int32_t count,
                                          std::int32_t skip, std::int32_t tape);

/// The place before the element `index`, or the nearer end of the list.
template <class List>
auto placeIn(List& values, std::int64_t index) {
  return values.begin() + std::clamp<std::int64_t>(index, 0, values.end() - values.begin());
}

Indexes range(std::int32_t start, std::int32_t limit, std::int32_t step = 1);
inline Indexes range(std::int32_t limit) { return range(0, limit); }

template <class T>
Indexes range(const std::vector<T>& values) {
  return range(fn::size(values));
}

template <class T>
std::vector<T> makeSequence(const T& first, std::int32_t count) {
  std::vector<T> values(checkedCount("makeSequence", "count", count));
  for (std::size_t i = 0; i < values.size(); ++i) {
    if constexpr (Text<T>) {
      values[i] = T{bytesOf(first) + std::to_string(i)};
    } else {
      values[i] = wrappingSum(first, static_cast<T>(i));
    }
  }
  return values;
}

template <class T>
std::vector<T> makeSequence(T next, std::int32_t count, T step) {
  std::vector<T> values(checkedCount("makeSequence", "count", count));
  for (T& value : values) value = std::exchange(next, wrappingSum(next, step));
  return values;
}

template <class T>
void appendM(std::vector<T>& values, Element<T> value) {
  values.push_back(std::move(value));
}

template <class T>
void insertM(std::vector<T>& values, Element<T> value, std::int32_t index) {
  values.insert(placeIn(values, index), std::move(value));
}

template <class T>
void insertM(std::vector<T>& values, const std::vector<T>& more, std::int32_t index) {
  if (&more == &values) return fn::insertM(values, std::vector<T>(more), index);
  values.insert(placeIn(values, index), more.begin(), more.end());
}

template <class T, class More>
std::vector<T> insert(std::vector<T> values, const More& more, std::int32_t index) {
  fn::insertM(values, more, index);
  return values;
}

template <class T>
void concatM(std::vector<T>& values, const std::vector<T>& more) {
  fn::insertM(values, more, fn::size(values));
}

template <class T>
std::vector<T> concat(std::vector<T> values, const std::vector<T>& more) {
  fn::concatM(values, more);
  return values;
}

template <class T>
void removeM(std::vector<T>& values, std::int32_t first, std::int32_t last) {
  if (last < first || last < 0) return;
  if (last >= fn::size(values)) throwBadIndex("removeM", last, values.size());
  values.erase(placeIn(values, first), placeIn(values, last + 1));
}

template <class T>
void removeM(std::vector<T>& values, std::int32_t index) {
  fn::removeM(values, index, index);
}

template <class T>
std::vector<T> remove(std::vector<T> values, std::int32_t first, std::int32_t last) {
  fn::removeM(values, first, std::min(last, fn::size(values) - 1));
  return values;
}

template <class T>
std::vector<T> remove(std::vector<T> values, std::int32_t index) {
  return fn::remove(std::move(values), index, index);
}

template <class T>
std::vector<T> remove(const std::vector<T>& values, const Indexes& indexes) {
  std::vector<bool> removed(values.size());
  for (const std::int32_t index : indexes) {
    if (index >= 0 && index < fn::size(values)) removed[index] = true;
  }
  std::vector<T> rest;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!removed[i]) rest.push_back(values[i]);
  }
  return rest;
}

template <class T>
std::vector<T> at(const std::vector<T>& values, const std::vector<std::uint32_t>& indexes) {
  std::vector<T> taken;
  taken.reserve(indexes.size());
  for (const std::uint32_t index : indexes) {
    if (index < values.size()) taken.push_back(values[index]);
  }
  return taken;
}

template <class T>
std::vector<T> slice(const std::vector<T>& values, std::int32_t from, std::int32_t count,
                     std::int32_t skip = 0, std::int32_t tape = 0) {
  return fn::at(values, slicePositions(values.size(), from, count, skip, tape));
}

template <class T>
std::vector<T> selectFromList(const std::vector<bool>& selectors, std::vector<T> ifTrue,
                              const std::vector<T>& ifFalse) {
  checkSelection(selectors.size(), ifTrue.size(), ifFalse.size());
  for (std::size_t i = 0; i < selectors.size(); ++i) {
    if (!selectors[i]) ifTrue[i] = ifFalse[i];
  }
  return ifTrue;
}

template <class T>
void reverseM(std::vector<T>& values) {
  std::reverse(values.begin(), values.end());
}

template <class T>
std::vector<T> reverse(const std::vector<T>& values) {
  return std::vector<T>(values.rbegin(), values.rend());
}

template <class T>
void sortM(std::vector<T>& values) {
  std::sort(values.begin(), values.end(), Before<T>());
}

template <class T>
std::vector<T> sort(std::vector<T> values) {
  fn::sortM(values);
  return values;
}

template <class T>
std::vector<std::uint32_t> sortIndices(const std::vector<T>& values) {
  std::vector<std::uint32_t> order = fn::makeSequence(std::uint32_t{0}, fn::size(values));
  std::sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) {
    return a < b ? !Before<T>()(values[b], values[a]) : Before<T>()(values[a], values[b]);
  });
  return order;
}

template <class T>
std::int32_t compared(const T& a, const T& b) {
  return a < b ? -1 : a == b ? 0 : 1;
}

template <class T>
std::int32_t lexicographicalCompare(const std::vector<T>& a, const std::vector<T>& b) {
  for (std::size_t i = 0; i < a.size() && i < b.size(); ++i) {
    if (a[i] < b[i] || b[i] < a[i]) return compared<T>(a[i], b[i]);
  }
  return compared(a.size(), b.size());
}

/// `combine` of the elements at each index that both lists have.
template <class Result, class T, class Combine>
std::vector<Result> zipped(const std::vector<T>& a, const std::vector<T>& b, Combine combine) {
  std::vector<Result> results(std::min(a.size(), b.size()));
  for (std::size_t i = 0; i < results.size(); ++i) results[i] = combine(a[i], b[i]);
  return results;
}

template <class T>
Indexes pairwiseCompare(const std::vector<T>& a, const std::vector<T>& b) {
  return zipped<std::int32_t>(a, b, compared<T>);
}

template <class T>
Indexes pairwiseCompare(const std::vector<T>& a, const Element<T>& b) {
  return zipped<std::int32_t>(a, a, [&](const T& x, const T&) { return compared(x, b); });
}

template <class T>
Indexes pairwiseCompare(const Element<T>& a, const std::vector<T>& b) {
  return zipped<std::int32_t>(b, b, [&](const T& x, const T&) { return -compared(x, a); });
}

template <class T>
std::vector<T> pairwiseMin(const std::vector<T>& a, const std::vector<T>& b) {
  return zipped<T>(a, b, [](const T& x, const T& y) { return fn::min(x, y); });
}

template <class T>
std::vector<T> pairwiseMax(const std::vector<T>& a, const std::vector<T>& b) {
  return zipped<T>(a, b, [](const T& x, const T& y) { return fn::max(x, y); });
}

}  // namespace weir::spl::fn
