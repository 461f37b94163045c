#pragma once

#include "weir/window/time_windows.h"

namespace weir {

/// What one window has to say about one key. Its event time is the window's last instant.
template <class Key, class Value>
struct WindowResult {
  Window window;
  /// `NoKey` on a stream without one.
  [[no_unique_address]] Key key{};
  /// The aggregate's result, or a `std::tuple` of several.
  Value value{};

  bool operator==(const WindowResult&) const = default;
};

}  // namespace weir
