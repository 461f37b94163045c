#pragma once

#include <cstddef>
#include <cstdint>

#include "sql/functions/call.h"

namespace weir::sql {

/// Those up to `Nanosecond` are lengths of time, from the longest. The rest are only fields.
enum class TimeUnit : std::uint8_t {
  Millennium,
  Century,
  Decade,
  Year,
  Quarter,
  Month,
  Week,
  Day,
  Hour,
  Minute,
  Second,
  Millisecond,
  Microsecond,
  Nanosecond,
  DayOfWeek,
  DayOfYear,
  IsoDayOfWeek,
  IsoYear,
  Epoch,
};

/// The unit that an argument names, which then has its usual spelling. Throws `Mistake` unless it
/// is one of those up to `last`.
TimeUnit takeUnit(Call& call, std::size_t index, TimeUnit last = TimeUnit::Nanosecond);

/// Of a unit up to `Month`.
std::int64_t monthsIn(TimeUnit unit);
/// Of a unit from `Week` to `Nanosecond`.
std::int64_t nanosecondsIn(TimeUnit unit);

}  // namespace weir::sql
