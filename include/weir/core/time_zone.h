#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "weir/core/time.h"

namespace weir {

/// A zone of the IANA database. Cheap to copy, and safe to share between threads.
class TimeZone {
 public:
  /// When a clock in the zone shows a given reading.
  struct Instants {
    /// Equal unless the clock was set back over the reading. For a reading that the clock
    /// skipped, both are the instant at which it jumped.
    std::chrono::sys_seconds earliest, latest;
    bool skipped = false;
  };

  /// Throws `UsageError` unless `name` is "UTC" or a name such as "America/New_York". The machine's
  /// own zone has no name here, so it never changes a result.
  explicit TimeZone(const std::string& name);

  const std::string& name() const;
  /// Follows the zone's rules beyond its last listed change too.
  Instants toInstants(std::chrono::local_seconds reading) const;

 private:
  struct Rules;
  std::shared_ptr<const Rules> rules_;
};

}  // namespace weir
