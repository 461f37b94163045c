#pragma once

#include "weir/core/checkpoint.h"
#include "weir/core/time.h"

namespace weir::detail {

/// Hands out evenly spaced turns. The first is at once.
class Pacer {
 public:
  /// Turns that were missed can be made up for as long as `slack`, or as a timer may be late.
  Pacer(double nanosecondsApart, Duration slack);

  Timestamp due() const { return due_; }
  void take(Timestamp now);

  friend Checkpoint& operator<<(Checkpoint& out, const Pacer& pacer);
  friend Checkpoint& operator>>(Checkpoint& in, Pacer& pacer);

 private:
  double interval_;
  Duration slack_;
  Timestamp due_ = minTime;
  /// The part of a nanosecond that `due_` lacks.
  double fraction_ = 0;
};

}  // namespace weir::detail
