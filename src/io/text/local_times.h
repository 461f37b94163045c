#pragma once

// Times that only the rows before them can place: those in the hour that the clocks show twice, and
// those that name no year.

#include <array>
#include <cstddef>
#include <functional>

#include "io/text/column_reading.h"
#include "io/text/problem.h"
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

  /// Calls `parse`, which reads the next time with `context`. One that names no year gets that of
  /// the latest, the next if New Year has come, or the one before if it is a straggler.
  Outcome parseNext(ValueContext& context, const std::function<Outcome()>& parse) const;

  bool operator==(const RecentTimes&) const = default;

  /// The latest first.
  std::array<LocalTime, countMax> last;
};

}  // namespace weir
