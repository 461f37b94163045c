#pragma once

#include <cstdint>
#include <string_view>

#include "weir/window/time_windows.h"

namespace weir {

/// When a result came, against the watermark reaching its window's last instant.
enum class Timing : std::uint8_t { Early, OnTime, Late };

/// "early", "on time" or "late".
constexpr std::string_view toString(Timing timing) {
  return timing == Timing::Early ? "early" : timing == Timing::Late ? "late" : "on time";
}

/// What one window has to say about one key. Its event time is the window's last instant.
template <class Key, class Value>
struct WindowResult {
  Window window;
  /// `NoKey` on a stream without one.
  [[no_unique_address]] Key key{};
  /// The aggregate's result, or a `std::tuple` of several.
  Value value{};
  Timing timing = Timing::OnTime;
  /// The trigger's `onCleanup` asked for this result, so it is the window's last.
  bool isFinal = false;
  /// How many results this window and key have had before. Merged sessions add theirs up.
  std::int64_t firing = 0;

  bool operator==(const WindowResult&) const = default;
  friend WEIR_FIELDS(WindowResult, window, key, value, timing, isFinal, firing);
};

}  // namespace weir
