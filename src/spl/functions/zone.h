#pragma once

#include <cctz/civil_time.h>

#include <cstdint>
#include <string>

namespace weir::spl {

inline constexpr cctz::civil_second unixEpoch(1970, 1, 1, 0, 0, 0);

/// A time zone as the variable TZ names it: "Europe/Paris", "UTC-7" or "EST5EDT,M3.2.0,M11.1.0".
/// The C library knows these too, but only by way of the environment, which threads share.
class Zone {
 public:
  struct Offset {
    /// East of Greenwich.
    std::int32_t seconds = 0;
    bool summer = false;
    const char* abbreviation = "";
  };

  /// Null if the name means nothing. It comes from this thread's cache, and is valid until that
  /// is next used.
  static const Zone* find(const std::string& name);

  /// Likewise, but the machine's zone for null, and it throws `RuntimeError` for a bad name.
  static const Zone& named(const std::string* name);

  virtual ~Zone() = default;
  virtual Offset offsetAt(std::int64_t instant) const = 0;

  /// When a clock in the zone shows `reading`, which counts seconds as if it were in UTC. Of two
  /// such instants it is the earlier, unless `summer` is 0.
  std::int64_t instantOf(std::int64_t reading, int summer) const;
};

}  // namespace weir::spl
