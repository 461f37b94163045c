#pragma once

#include <cstdint>

#include "weir/core/fields.h"
#include "weir/core/time.h"

namespace weir {

/// Follows the greatest event time of a stream, but is not fooled by a clock that runs fast. It
/// looks at the times alone, so a replay gives the same answer.
class JumpGuard {
 public:
  /// A time more than `limit` past the greatest is passed over, until `confirmations` such times
  /// have come in a row. Then the stream really has jumped, to the least of them.
  JumpGuard(Duration limit, std::int64_t confirmations);

  /// Returns the greatest believable time so far. The first time is always believed.
  Timestamp add(Timestamp time);

 private:
  Duration limit_;
  std::int64_t confirmations_;
  Timestamp greatest_ = minTime, leastSuspect_ = maxTime;
  std::int64_t suspects_ = 0;

  friend WEIR_FIELDS(JumpGuard, greatest_, leastSuspect_, suspects_);
};

}  // namespace weir
