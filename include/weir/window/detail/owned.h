#pragma once

// Reading a batch that another core may have written.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "weir/core/batch.h"
#include "weir/core/key.h"

namespace weir::detail {

/// The index may lie past the end. From another core's cache, the processor's own prefetching is
/// too short-sighted.
template <class T>
[[gnu::always_inline]] inline void prefetchTuple(const T* tuples, const Timestamp* times,
                                                 std::size_t index) {
  __builtin_prefetch(tuples + index, 0, 2);
  __builtin_prefetch(times + index, 0, 2);
}

struct Owned {
  std::size_t index;
  std::uint64_t hash;
};

/// The tuples in [begin, end) whose keys the share owns, picked without a branch.
template <class T, class KeyOf>
std::span<const Owned> pickOwned(const Batch<T>& batch, std::size_t begin, std::size_t end,
                                 const KeyOf& keyOf, const KeyShare share,
                                 Owned* __restrict owned) {
  const T* const tuples = batch.tuples.data();
  const Timestamp* const times = batch.timeline.times;
  std::size_t count = 0;
  for (std::size_t i = begin; i < end; ++i) {
    prefetchTuple(tuples, times, i + (end - begin));
    const std::uint64_t hash = hashKey(std::invoke(keyOf, tuples[i]));
    owned[count] = {i, hash};
    count += share.owns(hash);
  }
  return {owned, count};
}

}  // namespace weir::detail
