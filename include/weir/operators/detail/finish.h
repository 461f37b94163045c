#pragma once

// A window operator submits each result as it is, unless it has a *finish*: a function that makes
// tuples of type `Finish::Out` from it, with no second operator and no second copy.
//
//     void operator()(const Key&, Value&, const Firing&, const auto& submit) const;
//
// If the tuples are laid out at run time, it makes one from each result, in its place.
//
//     void fill(void* tuple, const WindowResult<Key, Value>&) const;

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "weir/window/window_result.h"

namespace weir::detail {

/// What is known of a result, beside its key and value.
struct Firing {
  /// Of an event-time window or a pane.
  Window window;
  Timing timing = Timing::OnTime;
  bool isFinal = false;
  /// How often that had fired before.
  std::uint64_t index = 0;
  /// With `countsAll`, the tuples in all partitions of a sliding window or a pane.
  std::size_t held = 0;
};

struct NoFinish {
  using Out = void;
};

template <class Finish, class Result>
using FinishedAs =
    std::conditional_t<std::is_same_v<Finish, NoFinish>, Result, typename Finish::Out>;

}  // namespace weir::detail
