#pragma once

// The C++ types of SPL's values. Beside these, a boolean is `bool`, a number its fixed-width type,
// an rstring `std::string`, a list `std::vector` and an optional `std::optional`. A tuple is a
// struct with a field list, and an enum has `weirEnumerators`. A bound changes no C++ type.

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "weir/core/fields.h"
#include "weir/core/key.h"
#include "weir/core/time.h"
#include "weir/io/schema.h"

namespace weir::spl {

/// Unicode text, held as valid UTF-8.
struct Ustring {
  std::string utf8;
  auto operator<=>(const Ustring&) const = default;
};
WEIR_FIELDS(Ustring, utf8);

/// Each run of bytes that starts a character but does not finish it, and each other byte that is
/// not UTF-8, becomes U+FFFD.
Ustring toUstring(std::string_view bytes);

/// In code points.
std::size_t lengthOf(const Ustring& text);

/// The code points from `from` up to `to`, as far as there are any.
Ustring sliceOf(const Ustring& text, std::size_t from, std::size_t to);

struct Blob {
  std::string bytes;
  auto operator<=>(const Blob&) const = default;
};
WEIR_FIELDS(Blob, bytes);

/// SPL's timestamp. `machineId` takes no part in comparing.
struct Instant {
  std::int64_t seconds = 0;
  std::uint32_t nanoseconds = 0;
  std::int32_t machineId = 0;

  bool operator==(const Instant& other) const {
    return seconds == other.seconds && nanoseconds == other.nanoseconds;
  }
  std::strong_ordering operator<=>(const Instant& other) const {
    return seconds != other.seconds ? seconds <=> other.seconds : nanoseconds <=> other.nanoseconds;
  }

  friend bool sameKey(const Instant& a, const Instant& b) { return a == b; }
  friend std::uint64_t hashKey(const Instant& instant) {
    return weir::detail::combineHashes(weir::hashKey(instant.seconds), instant.nanoseconds);
  }
};
WEIR_FIELDS(Instant, seconds, nanoseconds, machineId);

/// For `Selectors`.
void appendKey(std::string& bytes, const Instant& instant);

// To a file format these three are single values, not structs.
inline void weirDescribe(const Ustring*, Schema& schema) {
  schema.kind = Schema::Kind::String;
  schema.unicode = true;
}
inline void weirDescribe(const Blob*, Schema& schema) { schema.kind = Schema::Kind::Bytes; }
inline void weirDescribe(const Instant*, Schema& schema) { schema.kind = Schema::Kind::Time; }

inline constexpr std::int64_t nanosecondsPerSecond = 1'000'000'000;

[[noreturn]] void throwBeyondEventTime(const Instant& instant);

/// Throws `RuntimeError` unless it lies between `minTime` and `maxTime`.
inline Timestamp toTimestamp(const Instant& instant) {
  const __int128_t ticks = __int128_t{instant.seconds} * nanosecondsPerSecond + instant.nanoseconds;
  if (ticks <= INT64_MIN || ticks >= INT64_MAX) [[unlikely]] {
    throwBeyondEventTime(instant);
  }
  return Timestamp(Duration(static_cast<std::int64_t>(ticks)));
}

inline Instant toInstant(Timestamp time) {
  const std::int64_t ticks = time.time_since_epoch().count();
  const std::int64_t seconds = ticks / nanosecondsPerSecond, rest = ticks % nanosecondsPerSecond;
  if (rest < 0) return {seconds - 1, static_cast<std::uint32_t>(rest + nanosecondsPerSecond), 0};
  return {seconds, static_cast<std::uint32_t>(rest), 0};
}

}  // namespace weir::spl
