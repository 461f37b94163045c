#pragma once

// Arithmetic on dates, times and intervals.

#include <cstdint>

#include "sql/functions/call.h"

namespace weir::sql {

/// For "+" and "-" whose operands are not both numbers.
ExpressionPtr bindTimeSum(Call& call);
/// For "*" and "/" likewise.
ExpressionPtr bindIntervalProduct(Call& call);

/// A day that the month lacks becomes its last. Throws `Failure` outside the years 0 to 9999.
std::int64_t addMonths(std::int64_t days, std::int64_t months);

/// These return what they are given, but throw `Failure` outside the years 0 to 9999.
std::int64_t checkedDate(std::int64_t days);
Moment checkedMoment(Moment moment);

}  // namespace weir::sql
