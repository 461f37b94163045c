#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "weir/core/time.h"

namespace weir {

/// The event times of a batch, and the watermark in force at each of its tuples. A watermark `W`
/// promises no more times at or before `W`.
struct Timeline {
  /// One per tuple; both null on a stream without event time.
  const Timestamp* times = nullptr;
  const Timestamp* watermarks = nullptr;
  /// Raises every entry of `watermarks`. With it, a batch can be stamped before the watermark of
  /// the batches ahead of it is known.
  Timestamp floor = minTime;
  /// The watermark after the last tuple. An empty batch carries only this.
  Timestamp after = minTime;

  /// The watermark as tuple `index` arrives. It never falls from one tuple to the next.
  Timestamp watermarkAt(std::size_t index) const { return std::max(floor, watermarks[index]); }

  /// The timeline of tuples [begin, end) of a batch of `size`.
  Timeline slice(std::size_t begin, std::size_t end, std::size_t size) const {
    if (times == nullptr) return *this;
    return {times + begin, watermarks + begin, floor, end < size ? watermarkAt(end) : after};
  }
};

/// Adjacent tuples of a stream. A view: it is valid during the call that receives it.
template <class T>
struct Batch {
  std::span<const T> tuples;
  Timeline timeline;

  std::size_t size() const { return tuples.size(); }
  auto begin() const { return tuples.begin(); }
  auto end() const { return tuples.end(); }
  const T& operator[](std::size_t index) const { return tuples[index]; }
};

}  // namespace weir
