// The functions that round, move and subtract times by a unit.

#include <algorithm>
#include <utility>

#include "sql/eval/calendar.h"
#include "sql/functions/operators/time_arithmetic.h"
#include "sql/functions/tables.h"
#include "sql/functions/time/time_unit.h"

namespace weir::sql {
namespace {

std::int64_t monthNumber(std::int64_t days) {
  const CivilDate date = CivilDate::ofDays(days);
  return std::int64_t{date.year} * 12 + date.month - 1;
}

/// The start of the unit that has the reading, or with `up` the first start at or after it.
Moment roundedTo(TimeUnit unit, bool up, Moment reading) {
  const std::int64_t days = dayOf(reading);
  if (unit >= TimeUnit::Day) {
    const std::int64_t length = nanosecondsIn(unit),
                       time = timeOfDay(reading) + (up ? length - 1 : 0);
    return momentOf(days, time - time % length);
  }
  if (unit == TimeUnit::Week) {
    const Moment sunday = momentOf(days - weekdayOf(days));
    return up && sunday != reading ? momentOf(dayOf(sunday) + 7) : sunday;
  }
  // Centuries and millennia begin with their year 1.
  const std::int64_t excess =
      floorRemainder(monthNumber(days) - (unit <= TimeUnit::Century ? 12 : 0), monthsIn(unit));
  const Moment start = momentOf(addMonths(days - CivilDate::ofDays(days).day + 1, -excess));
  return up && start != reading ? momentOf(addMonths(dayOf(start), monthsIn(unit))) : start;
}

template <bool Up>
ExpressionPtr bindRoundTime(Call& call) {
  const TimeUnit unit = takeUnit(call, 1);
  const Type type = call.type(0);
  if (type.is(Type::Time) && unit <= TimeUnit::Day)
    throw Mistake(call.site.span, "a TIME has no " + call.constant(1)->text());
  const Zone zone = type.is(Type::TimestampLtz) ? call.zone() : Zone();
  return call.strict(type, [unit, zone, kind = type.kind](Arguments arguments, Value& result) {
    if (kind == Type::Date)
      return result.setInteger(
          checkedDate(dayOf(roundedTo(unit, Up, momentOf(arguments.integer(0))))));
    if (kind == Type::Time)
      return result.setInteger(timeOfDay(roundedTo(unit, Up, momentOf(0, arguments.integer(0)))));
    const Moment given = arguments[0].moment(), local = zone.toLocal(given);
    Moment rounded = roundedTo(unit, Up, local);
    if (unit <= TimeUnit::Day) {
      rounded = zone.toInstant(rounded);
    } else {
      // Keeping the offset tells apart the two hours that a clock shows twice.
      rounded.seconds -= local.seconds - given.seconds;
    }
    result.setMoment(checkedMoment(rounded));
  });
}

ExpressionPtr bindDateTrunc(Call& call) {
  return call.nested("FLOOR", {call.arguments[1], call.arguments[0]});
}

ExpressionPtr bindLastDay(Call& call) {
  call.convert(0, Type::Date);
  return call.strict(Type::Date, [](Arguments arguments, Value& result) {
    const CivilDate date = CivilDate::ofDays(arguments.integer(0));
    result.setInteger(arguments.integer(0) + date.daysInMonth() - date.day);
  });
}

/// For the units that an interval is too coarse for.
ExpressionPtr addFraction(Call& call, TimeUnit unit) {
  call.convert(1, Type::BigInt);
  const Type own = call.type(2);
  const int precision = std::max(own.precision, unit == TimeUnit::Microsecond ? 6 : 9);
  const Type wide(own.is(Type::Time) ? Type::Timestamp : own.kind, precision);
  call.convert(2, wide);
  return cast(call.strict(wide,
                          [length = nanosecondsIn(unit)](Arguments arguments, Value& result) {
                            result.setMoment(checkedMoment(
                                Moment::ofNanoseconds(arguments[2].moment().inNanoseconds() +
                                                      Int128{arguments.integer(1)} * length)));
                          }),
              {own.kind, precision}, call.site);
}

ExpressionPtr bindTimestampAdd(Call& call) {
  const TimeUnit unit = takeUnit(call, 0);
  if (call.type(2).isString()) call.convert(2, {Type::Timestamp, 3});
  if (call.type(2).is(Type::Date) && unit > TimeUnit::Day) call.convert(2, {Type::Timestamp, 6});
  if (unit > TimeUnit::Millisecond) return addFraction(call, unit);
  const bool isMonths = unit <= TimeUnit::Month;
  const ExpressionPtr one = constantOf(
      Value::ofInteger(isMonths ? monthsIn(unit) : nanosecondsIn(unit) / nanosecondsPerMillisecond),
      isMonths ? Type::MonthInterval : Type::DayInterval);
  return call.nested("+", {call.arguments[2], call.nested("*", {one, call.arguments[1]})});
}

/// How many months can be added to the earlier without passing the later.
std::int64_t monthsBetween(Moment from, Moment to) {
  if (to < from) return -monthsBetween(to, from);
  const std::int64_t months = monthNumber(dayOf(to)) - monthNumber(dayOf(from));
  return months - (momentOf(addMonths(dayOf(from), months), timeOfDay(from)) > to ? 1 : 0);
}

ExpressionPtr bindTimestampDiff(Call& call) {
  const TimeUnit unit = takeUnit(call, 0);
  const bool hasInstant =
      call.type(1).is(Type::TimestampLtz) || call.type(2).is(Type::TimestampLtz);
  if (call.type(1).is(Type::Time) != call.type(2).is(Type::Time))
    call.refuse("a TIME goes only with another TIME");
  for (const std::size_t i : {1, 2})
    call.convert(i, {hasInstant ? Type::TimestampLtz : Type::Timestamp, 9});
  const Type type = unit > TimeUnit::Second ? Type::BigInt : Type::Int;
  return call.strict(type, [unit, type](Arguments arguments, Value& result) {
    const Moment from = arguments[1].moment(), to = arguments[2].moment();
    const Int128 count =
        unit <= TimeUnit::Month
            ? monthsBetween(from, to) / monthsIn(unit)
            : truncatedQuotient(to.inNanoseconds() - from.inNanoseconds(), nanosecondsIn(unit));
    if (!fitsWord(count) || !fitsBits(static_cast<std::int64_t>(count), type.bits()))
      overflow(type.kind);
    result.setInteger(static_cast<std::int64_t>(count));
  });
}

ExpressionPtr bindOverlaps(Call& call) {
  const auto periodAt = [&](std::size_t index) {
    const ExpressionPtr start = call.arguments[index];
    ExpressionPtr end = call.arguments[index + 1];
    if (end->type.isInterval()) end = call.nested("+", {start, end});
    const ExpressionPtr rises = call.nested("<=", {start, end});
    return std::pair(call.nested("CASE", {rises, start, end}),
                     call.nested("CASE", {rises, end, start}));
  };
  const auto [firstStart, firstEnd] = periodAt(0);
  const auto [secondStart, secondEnd] = periodAt(2);
  return call.nested("AND", {call.nested(">=", {firstEnd, secondStart}),
                             call.nested(">=", {secondEnd, firstStart})});
}

}  // namespace

FunctionTable timeStepFunctions() {
  static constexpr Function table[] = {
      {"FLOOR", "TIMESTAMP|DATE|TIME, unit", bindRoundTime<false>},
      {"CEIL|CEILING", "TIMESTAMP|DATE|TIME, unit", bindRoundTime<true>},
      {"DATE_TRUNC", "unit, TIMESTAMP|DATE|TIME", bindDateTrunc},
      {"LAST_DAY", "DATE|TIMESTAMP", bindLastDay},
      {"TIMESTAMPADD", "unit, NUMBER, TIMESTAMP|DATE|TIME|STRING", bindTimestampAdd},
      {"TIMESTAMPDIFF", "unit, TIMESTAMP|DATE|TIME|STRING, TIMESTAMP|DATE|TIME|STRING",
       bindTimestampDiff},
      {"OVERLAPS", "TIMESTAMP|DATE|TIME, ANY, TIMESTAMP|DATE|TIME, ANY", bindOverlaps},
  };
  return table;
}

}  // namespace weir::sql
