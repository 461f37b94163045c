#include "sql/functions/casts/conversion.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "sql/eval/calendar.h"
#include "sql/eval/value_text.h"
#include "sql/functions/casts/number_cast.h"
#include "sql/functions/casts/scalar_reading.h"
#include "sql/functions/characters.h"

namespace weir::sql {
namespace {

bool hasInstant(const Type& type) {
  return type.is(Type::TimestampLtz) || std::ranges::any_of(type.parts, hasInstant);
}

Conversion betweenNumbers(const Type& from, const Type& to) {
  const Type a = asDecimal(from), b = asDecimal(to);
  const bool exact = a.is(Type::Decimal) && b.is(Type::Decimal);
  // Rounding may carry into a further digit.
  const int wholeDigits = a.precision - a.scale + (b.scale < a.scale ? 1 : 0);
  bool fits = exact ? wholeDigits <= b.precision - b.scale : from.kind <= to.kind;
  if (exact && to.isInteger())
    fits = from.isInteger() ? from.kind <= to.kind : wholeDigits < b.precision;
  if (fits && exact && from.isInteger() == to.isInteger() && a.scale == b.scale) return {};
  return {NumberCast(from, to), !fits};
}

Conversion numberToBoolean(const Type& from) {
  return {[cast = NumberCast(from, Type::Double)](const Value& value, Value& result) {
    cast(value, result);
    result.setBoolean(result.real() != 0);
    return Fault::None;
  }};
}

/// Cuts the text to the type's length, and pads it if that length is fixed.
void fitLength(std::string& text, Type::Kind kind, int length) {
  const auto size = static_cast<std::size_t>(length);
  if (kind == Type::Char) checkResultSize(length);
  if (kind == Type::Char || kind == Type::VarChar) {
    text.resize(firstCharacters(text, length).size());
    if (kind == Type::Char) text.append(size - characterCount(text), ' ');
  } else if (kind == Type::Binary || text.size() > size) {
    checkResultSize(length);
    text.resize(size);
  }
}

std::optional<Conversion> toText(const Type& from, const Type& to, const Zone& zone) {
  if (to.isBytes() && !from.isString() && !from.isBytes()) return std::nullopt;
  const bool isAlike = to.isString() ? from.isString() : from.isBytes();
  const bool varies = to.is(Type::VarChar) || to.is(Type::VarBinary);
  if (isAlike && varies && from.precision <= to.precision) return Conversion{};
  return Conversion{
      .convert =
          [from, zone, kind = to.kind, length = to.precision](const Value& value, Value& result) {
            std::string& text = result.editText();
            text.clear();
            appendText(value, from, zone, text);
            if (length != Type::lengthMax) fitLength(text, kind, length);
            return Fault::None;
          },
      .usesZone = hasInstant(from)};
}

/// Stores the part of a clock's reading that the type has.
Fault storeReading(Moment reading, const Type& type, const Zone& zone, Value& result) {
  if (type.is(Type::Date)) {
    result.setInteger(dayOf(reading));
  } else if (type.is(Type::Time)) {
    result.setInteger(timeOfDay(truncated(reading, type.precision)));
  } else {
    if (type.is(Type::TimestampLtz)) reading = zone.toInstant(reading);
    result.setMoment(truncated(reading, type.precision));
  }
  return isInCalendar(dayOf(reading)) ? Fault::None : Fault::Overflow;
}

Fault readNumberAs(std::string_view text, const Type& type, Value& result) {
  if (type.isInteger()) {
    std::int64_t whole = 0;
    const Fault fault = readInteger(text, whole);
    result.setInteger(whole);
    return fault == Fault::None && !fitsBits(whole, type.bits()) ? Fault::Overflow : fault;
  }
  if (type.is(Type::Decimal)) {
    Int128 scaled = 0;
    const Fault fault = readDecimal(text, type.scale, scaled);
    result.setDecimal(scaled);
    return fault == Fault::None && !fitsDigits(scaled, type.precision) ? Fault::Overflow : fault;
  }
  if (float single = 0; type.is(Type::Float) && readReal(text, single)) {
    result.setSingle(single);
  } else if (double real = 0; type.is(Type::Double) && readReal(text, real)) {
    result.setReal(real);
  } else {
    return Fault::Malformed;
  }
  return Fault::None;
}

Fault readAs(std::string_view text, const Type& type, const Zone& zone, Value& result) {
  if (type.isNumber()) return readNumberAs(text, type, result);
  if (type.is(Type::Boolean)) {
    const std::optional<bool> truth = readBoolean(text);
    result.setBoolean(truth.value_or(false));
    return truth ? Fault::None : Fault::Malformed;
  }
  if (type.is(Type::Date)) {
    const std::optional<std::int64_t> days = readDate(text);
    return days ? storeReading(momentOf(*days), type, zone, result) : Fault::Malformed;
  }
  if (type.is(Type::Time)) {
    const std::optional<std::int64_t> time = readTime(text);
    return time ? storeReading(momentOf(0, *time), type, zone, result) : Fault::Malformed;
  }
  std::optional<TimestampReading> reading = readTimestamp(text);
  if (!reading || (reading->offset && type.is(Type::Timestamp))) return Fault::Malformed;
  reading->local.seconds -= reading->offset.value_or(0);
  return storeReading(reading->local, type, reading->offset ? Zone() : zone, result);
}

std::optional<Conversion> fromText(const Type& to, const Zone& zone) {
  if (to.isNested() || to.isInterval() || to.is(Type::Null)) return std::nullopt;
  return Conversion{[to, zone](const Value& value, Value& result) {
                      return readAs(trimmed(value.text()), to, zone, result);
                    },
                    true, to.is(Type::TimestampLtz)};
}

std::optional<Conversion> betweenTimes(const Type& from, const Type& to, const Zone& session) {
  if (from.kind == to.kind && from.precision <= to.precision) return Conversion{};
  if (from.kind != to.kind && !from.isTimestamp() && !to.isTimestamp()) return std::nullopt;
  const bool usesZone = from.is(Type::TimestampLtz) != to.is(Type::TimestampLtz);
  return Conversion{.convert =
                        [kind = from.kind, to, zone = usesZone ? session : Zone()](
                            const Value& value, Value& result) {
                          const Moment reading = kind == Type::Date   ? momentOf(value.integer())
                                                 : kind == Type::Time ? momentOf(0, value.integer())
                                                 : kind == Type::Timestamp
                                                     ? value.moment()
                                                     : zone.toLocal(value.moment());
                          return storeReading(reading, to, zone, result);
                        },
                    .usesZone = usesZone};
}

std::optional<Conversion> betweenNested(const Type& from, const Type& to, const Zone& zone) {
  if (from.kind != to.kind || from.parts.size() != to.parts.size()) return std::nullopt;
  Conversion whole;
  std::vector<Conversion> parts;
  bool changes = false;
  for (std::size_t i = 0; i < from.parts.size(); ++i) {
    std::optional<Conversion> part = conversionOf(from.parts[i], to.parts[i], zone);
    if (!part) return std::nullopt;
    whole.mayFail |= part->mayFail;
    whole.usesZone |= part->usesZone;
    changes |= part->convert != nullptr;
    parts.push_back(std::move(*part));
  }
  if (!changes) return whole;
  const bool sorts = (to.is(Type::Map) || to.is(Type::Multiset)) && parts[0].convert;
  whole.convert = [parts = std::move(parts), sorts](const Value& value, Value& result) {
    const Value::Items& given = value.items();
    Value::Items& items = result.editItems();
    items.resize(given.size());
    for (std::size_t i = 0; i < given.size(); ++i) {
      const auto& convert = parts[i % parts.size()].convert;
      if (given[i].isNull() || !convert) {
        items[i] = given[i];
      } else if (const Fault fault = convert(given[i], items[i]); fault != Fault::None) {
        return fault;
      }
    }
    if (sorts) sortEntries(items);
    return Fault::None;
  };
  return whole;
}

}  // namespace

std::optional<Conversion> conversionOf(const Type& from, const Type& to, const Zone& zone) {
  const auto isTime = [](const Type& type) {
    return type.kind >= Type::Date && type.kind <= Type::TimestampLtz;
  };
  if (from == to || from.is(Type::Null)) return Conversion{};
  if (to.isString() || to.isBytes()) return toText(from, to, zone);
  if (from.isString()) return fromText(to, zone);
  if (from.isNumber() && to.isNumber()) return betweenNumbers(from, to);
  if (from.is(Type::Boolean) && to.isNumber()) return Conversion{NumberCast(from, to)};
  if (from.isNumber() && to.is(Type::Boolean)) return numberToBoolean(from);
  if (isTime(from) && isTime(to)) return betweenTimes(from, to, zone);
  if (from.isNested()) return betweenNested(from, to, zone);
  // An interval is a count of milliseconds or of months.
  if (from.isInterval() && to.isInteger()) return betweenNumbers(Type::BigInt, to);
  if ((from.isInteger() && to.isInterval()) || from.kind == to.kind) return Conversion{};
  return std::nullopt;
}

}  // namespace weir::sql
