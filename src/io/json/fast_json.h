#pragma once

// Fast paths for the commonest values of JSON. Each either stores what `ValueParser` would and
// returns true, or returns false.

#include <simdjson.h>

#include <array>
#include <bit>
#include <cmath>
#include <string>

#include "io/json/bindings.h"
#include "io/schema_access.h"
#include "io/text/fast_scalars.h"
#include "io/text/value_parser.h"

namespace weir::detail {

/// False if `number`, itself rounded, may round to another float than its digits would.
inline bool storeFloat(double number, void* value) {
  constexpr std::uint64_t halfway = std::uint64_t{1} << 28;
  const std::uint64_t droppedBits = std::bit_cast<std::uint64_t>(number) & (2 * halfway - 1);
  const double size = std::abs(number);
  if (droppedBits == halfway || size > 1e38 || (size < 1e-37 && size != 0)) return false;
  *static_cast<float*>(value) = static_cast<float>(number);
  return true;
}

/// Likewise for a decimal. With up to 14 digits, the error of a double is below 0.03 of the last.
inline bool storeShortDecimal(double number, const Schema& schema, void* value) {
  static constexpr std::array powers{1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                     1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
  constexpr int digitsMax = powers.size() - 1;
  if (schema.scale > digitsMax) return false;
  const double scaled = number * powers[schema.scale];
  if (!(std::abs(scaled) < powers[std::min(schema.precision, digitsMax)] - 1)) return false;
  const auto nearest = static_cast<std::int64_t>(scaled + std::copysign(0.5, scaled));
  if (std::abs(scaled - static_cast<double>(nearest)) > 0.4) return false;
  const WideInteger wide = nearest;
  std::memcpy(value, &wide, sizeof wide);
  return true;
}

/// Stores a value that simdjson has already converted, if that loses nothing.
inline bool storeConverted(simdjson::dom::element element, const Schema& schema, void* value) {
  using Kind = Schema::Kind;
  using Type = simdjson::dom::element_type;
  const Type type = element.type();
  if (schema.kind == Kind::String) {
    if (type == Type::STRING)
      static_cast<std::string*>(value)->assign(element.get_string().value_unsafe());
    return type == Type::STRING;
  }
  if (schema.kind == Kind::Signed && type == Type::INT64) {
    const std::int64_t number = element.get_int64().value_unsafe();
    const std::size_t unused = 64 - (schema.bits != 0 ? schema.bits : 8 * schema.size);
    storeBits(number, value, schema.size);
    return number << unused >> unused == number;
  }
  if (schema.kind == Kind::Unsigned) {
    if (type == Type::INT64) return !storeInteger(std::int64_t(element), schema, value);
    return type == Type::UINT64 && !storeInteger(std::uint64_t(element), schema, value);
  }
  if (schema.kind == Kind::Bool)
    return element.get(*static_cast<bool*>(value)) == simdjson::SUCCESS;
  double number = 0;
  const bool hasFraction = schema.kind == Kind::Float || schema.kind == Kind::Decimal;
  if (!hasFraction || element.get(number) != simdjson::SUCCESS) return false;
  if (schema.kind == Kind::Decimal) return storeShortDecimal(number, schema, value);
  if (schema.size == sizeof(float)) return storeFloat(number, value);
  *static_cast<double*>(value) = number;
  return true;
}

/// Reads the commonest spellings of a timestamp or a date. `column` is null without a ledger.
class CommonTimes {
 public:
  CommonTimes(TimeOptions options, bool declared)
      : options_(std::move(options)), declared_(declared) {}

  bool read(std::string_view text, JsonBinding& binding, const ColumnState* column, void* value) {
    const Schema& schema = *binding.schema;
    if (!options_.format.empty() || text.size() > textBytesMax) return false;
    char* start = padded_.data() + paddingBytes;
    const std::string_view copy(start, text.copy(start, text.size()));
    if (!isTimestamp(schema))
      return schema.kind == Schema::Kind::Date && IsoDate{schema.size}(copy, value);
    if (!binding.isoTime) binding.isoTime = isoTimeFor(schema, options_, declared_);
    Timestamp time;
    if (!(*binding.isoTime)(copy, &time) && !epochIn(schema, column)(copy, &time)) return false;
    storeTime(time, schema, value);
    return true;
  }

  bool read(std::int64_t count, const JsonBinding& binding, const ColumnState* column,
            void* value) const {
    const Schema& schema = *binding.schema;
    Timestamp time;
    if (!options_.format.empty() || !isTimestamp(schema) || !epochIn(schema, column)(count, &time))
      return false;
    storeTime(time, schema, value);
    return true;
  }

 private:
  EpochTime epochIn(const Schema& schema, const ColumnState* column) const {
    return epochTimeFor(schema, options_.epochUnit, column, declared_);
  }

  static constexpr std::size_t textBytesMax = 40;

  TimeOptions options_;
  bool declared_;
  std::array<char, textBytesMax + 2 * paddingBytes> padded_{};
};

}  // namespace weir::detail
