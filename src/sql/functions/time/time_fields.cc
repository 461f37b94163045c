// EXTRACT and its short forms, and the functions that read the clock.

#include <chrono>

#include "sql/eval/calendar.h"
#include "sql/functions/tables.h"
#include "sql/functions/time/time_unit.h"

namespace weir::sql {
namespace {

std::int64_t dateField(std::int64_t days, TimeUnit unit) {
  const int isoWeekday = (weekdayOf(days) + 6) % 7 + 1;
  // A week of ISO 8601 belongs to the year of its Thursday.
  const std::int64_t thursday = days + 4 - isoWeekday;
  const CivilDate date = CivilDate::ofDays(unit == TimeUnit::IsoYear ? thursday : days);
  switch (unit) {
    case TimeUnit::Millennium:
      return (date.year + 999) / 1000;
    case TimeUnit::Century:
      return (date.year + 99) / 100;
    case TimeUnit::Decade:
      return date.year / 10;
    case TimeUnit::Quarter:
      return (date.month + 2) / 3;
    case TimeUnit::Month:
      return date.month;
    case TimeUnit::Week:
      return (dayOfYear(thursday) + 6) / 7;
    case TimeUnit::Day:
      return date.day;
    case TimeUnit::DayOfWeek:
      return weekdayOf(days) + 1;
    case TimeUnit::DayOfYear:
      return dayOfYear(days);
    case TimeUnit::IsoDayOfWeek:
      return isoWeekday;
    default:
      return date.year;
  }
}

std::int64_t momentField(Moment moment, TimeUnit unit) {
  switch (unit) {
    case TimeUnit::Hour:
      return floorRemainder(moment.seconds, secondsPerDay) / 3600;
    case TimeUnit::Minute:
      return floorRemainder(moment.seconds, 3600) / 60;
    case TimeUnit::Second:
      return floorRemainder(moment.seconds, 60);
    case TimeUnit::Millisecond:
      return moment.nanoseconds / nanosecondsPerMillisecond;
    case TimeUnit::Microsecond:
      return moment.nanoseconds / 1000;
    case TimeUnit::Nanosecond:
      return moment.nanoseconds;
    case TimeUnit::Epoch:
      return moment.seconds;
    default:
      return dateField(dayOf(moment), unit);
  }
}

bool isOfClock(TimeUnit unit) { return unit >= TimeUnit::Hour && unit <= TimeUnit::Nanosecond; }

/// A field of a negative interval is negative.
std::int64_t intervalField(std::int64_t count, bool isMonths, TimeUnit unit) {
  if (isMonths) {
    if (unit == TimeUnit::Quarter) return count % 12 / 3 + 1;
    return unit == TimeUnit::Month ? count % 12 : count / monthsIn(unit);
  }
  if (unit == TimeUnit::Epoch) return count / 1000;
  if (unit == TimeUnit::Day) return count / millisecondsPerDay;
  const Moment time = momentOf(0, std::abs(count % millisecondsPerDay) * nanosecondsPerMillisecond);
  return momentField(time, unit) * (count < 0 ? -1 : 1);
}

bool hasField(const Type& type, TimeUnit unit) {
  if (type.is(Type::MonthInterval)) return unit <= TimeUnit::Month;
  if (!type.is(Type::DayInterval) && !type.is(Type::Time)) return true;
  return isOfClock(unit) || unit == TimeUnit::Epoch || (unit == TimeUnit::Day && type.isInterval());
}

ExpressionPtr bindExtract(Call& call) {
  const TimeUnit unit = takeUnit(call, 0, TimeUnit::Epoch);
  const Type type = call.type(1);
  if (!hasField(type, unit))
    throw Mistake(call.site.span,
                  "a value of " + type.text() + " has no " + call.constant(0)->text());
  if (type.isInterval()) {
    return call.strict(Type::BigInt, [unit, isMonths = type.is(Type::MonthInterval)](
                                         Arguments arguments, Value& result) {
      result.setInteger(intervalField(arguments.integer(1), isMonths, unit));
    });
  }
  if (!type.is(Type::TimestampLtz) || unit != TimeUnit::Epoch)
    call.convert(1, {Type::Timestamp, type.precision});
  return call.make(Type::BigInt,
                   binaryRoutine([unit](const Value&, const Value& time, Value& result) {
                     result.setInteger(momentField(time.moment(), unit));
                   }));
}

/// For a function that is named after its field.
ExpressionPtr bindField(Call& call) {
  const std::string_view unit = call.name == "DAYOFWEEK"   ? "DOW"
                                : call.name == "DAYOFYEAR" ? "DOY"
                                                           : std::string_view(call.name);
  return call.nested("EXTRACT",
                     {constantOf(Value::ofText(unit), Type::string()), call.arguments[0]});
}

ExpressionPtr bindNow(Call& call) {
  call.isVolatile = true;
  return call.strict({Type::TimestampLtz, 3}, [](Arguments, Value& result) {
    const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
    result.setMoment(truncated(Moment::ofNanoseconds(now.count()), 3));
  });
}

template <Type::Kind Kind, int Precision>
ExpressionPtr bindNowAs(Call& call) {
  return cast(call.nested("NOW", {}), {Kind, Precision}, call.site);
}

}  // namespace

FunctionTable timeFieldFunctions() {
  constexpr std::string_view date = "DATE|TIMESTAMP|INTERVAL",
                             time = "TIMESTAMP|TIME|DATE|INTERVAL";
  static constexpr Function table[] = {
      {"EXTRACT|DATE_PART", "unit, TIMESTAMP|DATE|TIME|INTERVAL", bindExtract},
      {"YEAR", date, bindField},
      {"QUARTER", date, bindField},
      {"MONTH", date, bindField},
      {"WEEK", date, bindField},
      {"DAY|DAYOFMONTH", date, bindField},
      {"DAYOFYEAR", date, bindField},
      {"DAYOFWEEK", date, bindField},
      {"HOUR", time, bindField},
      {"MINUTE", time, bindField},
      {"SECOND", time, bindField},
      {"NOW|CURRENT_TIMESTAMP|CURRENT_ROW_TIMESTAMP", "", bindNow},
      {"PROCTIME", "", bindNow},
      {"LOCALTIMESTAMP", "", bindNowAs<Type::Timestamp, 3>},
      {"CURRENT_DATE", "", bindNowAs<Type::Date, 0>},
      {"CURRENT_TIME|LOCALTIME", "", bindNowAs<Type::Time, 0>},
  };
  return table;
}

}  // namespace weir::sql
