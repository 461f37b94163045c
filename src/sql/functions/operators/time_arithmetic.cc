#include "sql/functions/operators/time_arithmetic.h"

#include <algorithm>
#include <utility>

#include "sql/eval/calendar.h"

namespace weir::sql {
namespace {

[[noreturn]] void leaveCalendar() { overflow("the years 0 to 9999"); }

/// Whether the interval can be seen to have no fraction of a second.
bool isWholeSeconds(const Expression& interval) {
  if (interval.isConstant()) return interval.value.isNull() || interval.value.integer() % 1000 == 0;
  const Expressions& parts = interval.arguments;
  const bool keepsUnit = (interval.calls("*") && parts[1]->type.isInteger()) ||
                         (interval.calls("-") && parts.size() == 1);
  return keepsUnit && isWholeSeconds(*parts[0]);
}

ExpressionPtr shiftByMonths(Call& call, int sign) {
  const Type type = call.type(0);
  return call.strict(
      type, [sign, isDate = type.is(Type::Date)](Arguments arguments, Value& result) {
        if (!fitsBits(arguments.integer(1), 32)) leaveCalendar();
        const std::int64_t months = sign * arguments.integer(1);
        if (isDate) return result.setInteger(addMonths(arguments.integer(0), months));
        const Moment moment = arguments[0].moment();
        result.setMoment(momentOf(addMonths(dayOf(moment), months), timeOfDay(moment)));
      });
}

ExpressionPtr shiftByDuration(Call& call, int sign) {
  Type type = call.type(0);
  if (type.is(Type::Date)) {
    return call.strict(type, [sign](Arguments arguments, Value& result) {
      const std::int64_t days = sign * (arguments.integer(1) / millisecondsPerDay);
      result.setInteger(checkedDate(arguments.integer(0) + days));
    });
  }
  if (!isWholeSeconds(*call.arguments[1])) type.precision = std::max(type.precision, 3);
  if (type.is(Type::Time)) {
    return call.strict(type, [sign](Arguments arguments, Value& result) {
      const std::int64_t shift =
          sign * (arguments.integer(1) % millisecondsPerDay) * nanosecondsPerMillisecond;
      result.setInteger(floorRemainder(arguments.integer(0) + shift, nanosecondsPerDay));
    });
  }
  return call.make(
      type, binaryRoutine([sign](const Value& time, const Value& span, Value& result) {
        const Moment moment = time.moment();
        const std::int64_t fraction =
            moment.nanoseconds + sign * (span.integer() % 1000) * nanosecondsPerMillisecond;
        result.setMoment(checkedMoment(
            {moment.seconds + sign * (span.integer() / 1000) +
                 floorQuotient(fraction, nanosecondsPerSecond),
             static_cast<std::uint32_t>(floorRemainder(fraction, nanosecondsPerSecond))}));
      }));
}

ExpressionPtr bindTimeDifference(Call& call) {
  Type type = call.unify();
  if (!type.isTimestamp())
    for (const std::size_t i : {0, 1}) call.convert(i, {Type::Timestamp, type.precision});
  return call.strict(Type::DayInterval, [](Arguments arguments, Value& result) {
    const Int128 span =
        arguments[0].moment().inNanoseconds() - arguments[1].moment().inNanoseconds();
    result.setInteger(
        static_cast<std::int64_t>(truncatedQuotient(span, nanosecondsPerMillisecond)));
  });
}

void storeInterval(Int128 count, Value& result) {
  if (!fitsWord(count)) overflow("an interval");
  result.setInteger(static_cast<std::int64_t>(count));
}

[[noreturn]] void refuseOperands(const Call& call) {
  const Type &a = call.type(0), &b = call.type(1);
  if (a.isString() && b.isString() && call.name == "+") call.refuse("use || to join strings");
  if (a.isString() || b.isString()) call.refuse("use CAST to convert the string");
  const bool mixesTime = a.isNumber() != b.isNumber() && std::max(a.kind, b.kind) >= Type::Date &&
                         !a.isNested() && !b.isNested();
  call.refuse(mixesTime ? "give the number a unit, as in t + n * INTERVAL '1' SECOND"
                        : "it takes numbers, or times and intervals");
}

}  // namespace

std::int64_t checkedDate(std::int64_t days) {
  if (!isInCalendar(days)) leaveCalendar();
  return days;
}

Moment checkedMoment(Moment moment) {
  checkedDate(dayOf(moment));
  return moment;
}

std::int64_t addMonths(std::int64_t days, std::int64_t months) {
  const CivilDate from = CivilDate::ofDays(days);
  const std::int64_t count = std::int64_t{from.year} * 12 + from.month - 1 + months;
  if (count < 0 || count / 12 > 9999) leaveCalendar();
  CivilDate to{static_cast<int>(count / 12), static_cast<int>(count % 12) + 1};
  to.day = std::min(from.day, to.daysInMonth());
  return to.days();
}

ExpressionPtr bindTimeSum(Call& call) {
  const int sign = call.name == "+" ? 1 : -1;
  const auto isTime = [&](std::size_t i) {
    return call.type(i).kind >= Type::Date && call.type(i).kind <= Type::TimestampLtz;
  };
  if (sign > 0 && isTime(1) && !isTime(0)) std::swap(call.arguments[0], call.arguments[1]);
  if (call.type(1).is(Type::Null)) call.convert(1, isTime(0) ? Type::DayInterval : call.type(0));
  if (call.type(0).is(Type::Null)) call.convert(0, call.type(1));

  const Type a = call.type(0), b = call.type(1);
  if (a.isInterval() && a.kind == b.kind) {
    return call.strict(a, [sign](Arguments arguments, Value& result) {
      storeInterval(arguments.integer(0) + sign * Int128{arguments.integer(1)}, result);
    });
  }
  if (isTime(0) && b.is(Type::DayInterval)) return shiftByDuration(call, sign);
  if (isTime(0) && !a.is(Type::Time) && b.is(Type::MonthInterval)) return shiftByMonths(call, sign);
  if (isTime(0) && isTime(1) && sign < 0) return bindTimeDifference(call);
  refuseOperands(call);
}

ExpressionPtr bindIntervalProduct(Call& call) {
  const bool divides = call.name == "/";
  if (!divides && call.type(1).isInterval()) std::swap(call.arguments[0], call.arguments[1]);
  const Type type = call.type(0);
  if (!type.isInterval() || !isAssignable(call.type(1), Type::Double)) refuseOperands(call);
  if (!divides && call.type(1).isInteger()) {
    return call.strict(type, [](Arguments arguments, Value& result) {
      storeInterval(Int128{arguments.integer(0)} * arguments.integer(1), result);
    });
  }
  call.convert(1, Type::Double);
  call.mayFail = divides;
  return call.strict(type, [divides](Arguments arguments, Value& result) {
    const auto count = static_cast<double>(arguments.integer(0));
    if (divides && arguments.real(1) == 0) throw Failure("division by zero");
    const double exact = divides ? count / arguments.real(1) : count * arguments.real(1);
    if (!(exact >= -0x1p63 && exact < 0x1p63)) overflow("an interval");
    result.setInteger(static_cast<std::int64_t>(exact));
  });
}

}  // namespace weir::sql
