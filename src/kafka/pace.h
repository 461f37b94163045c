#pragma once

#include <algorithm>
#include <cstdint>

#include "weir/core/time.h"

namespace weir::kafka {

/// Chooses how much a transaction holds, so that a slow broker takes it well within its timeout.
/// One that is too large is aborted, and would be each time.
class Pace {
 public:
  explicit Pace(Duration timeout) : timeout_(timeout) {}

  /// A transaction holds at least one record, and takes no more once it has this much.
  std::uint64_t bytes() const { return bytes_; }

  /// Whether a transaction that failed after this time may have failed of its size.
  bool isSlow(Duration time) const { return time > timeout_ / 2; }

  /// Notes how long a transaction of this size took to be committed, or to fail.
  void note(std::uint64_t size, Duration time, bool committed) {
    if (isSlow(time)) {
      bytes_ = std::clamp<std::uint64_t>(size / 4, 1, bytesMax);
    } else if (time > timeout_ / 4) {
      bytes_ = std::clamp<std::uint64_t>(size / 2, 1, bytesMax);
    } else if (committed && time < timeout_ / 8) {
      bytes_ = std::clamp(2 * size, bytes_, bytesMax);
    }
  }

 private:
  static constexpr std::uint64_t bytesMax = std::uint64_t{16} << 20;

  Duration timeout_;
  std::uint64_t bytes_ = std::uint64_t{2} << 20;
};

}  // namespace weir::kafka
