#pragma once

// The C++ types of SPL's values. Beside these, a boolean is `bool`, a number its fixed-width type,
// an rstring `std::string`, a list `std::vector` and an optional `std::optional`. A tuple is a
// struct with a field list, and an enum has `weirEnumerators`. A bound changes no C++ type.

#include <cstdint>
#include <string>

#include "weir/core/fields.h"
#include "weir/core/time.h"

namespace weir::spl {

/// Unicode text, held as valid UTF-8.
struct Ustring {
  std::string utf8;
  auto operator<=>(const Ustring&) const = default;
};
WEIR_FIELDS(Ustring, utf8);

struct Blob {
  std::string bytes;
  auto operator<=>(const Blob&) const = default;
};
WEIR_FIELDS(Blob, bytes);

/// SPL's timestamp.
struct Instant {
  std::int64_t seconds = 0;
  std::uint32_t nanoseconds = 0;
  std::int32_t machineId = 0;
  auto operator<=>(const Instant&) const = default;
};
WEIR_FIELDS(Instant, seconds, nanoseconds, machineId);

}  // namespace weir::spl
