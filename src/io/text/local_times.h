#pragma once

// Times that only the rows before them can place: those in the hour that the clocks show twice, and
// those that name no year.

#include <array>
#include <cstddef>
#include <optional>

#include "weir/core/time.h"

namespace weir {

struct LocalTime {
  Timestamp instant = minTime;
  /// The clocks showed it again later.
  bool firstOfTwo = false;

  bool operator==(const LocalTime&) const = default;
};

/// The latest such times of a column.
struct RecentTimes {
  static constexpr std::size_t countMax = 3;

  struct Verdict {
    bool secondTime = false;
    /// The order of the rows does not settle this time, or the one before.
    bool doubtful = false;
  };

  void add(LocalTime time) { last = {time, last[0], last[1]}; }

  /// Of the next time. If the clocks showed it twice, `first` is the earlier instant.
  Verdict judge(Timestamp first, Duration repeatedAfter) const;

  /// Of the latest.
  std::optional<int> year() const;
  /// 1 if New Year has come between the latest and `next`, which was read in its year; -1 if `next`
  /// is a straggler from before.
  int yearsOn(Timestamp next) const;

  bool operator==(const RecentTimes&) const = default;

  /// The latest first.
  std::array<LocalTime, countMax> last;
};

}  // namespace weir
