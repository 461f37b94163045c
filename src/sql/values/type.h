#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace weir::sql {

/// The type of a column or an expression. Every type has NULL among its values.
struct Type {
  /// Each comment names the member of `Value` that holds such a value.
  enum Kind : std::uint8_t {
    Null,     ///< Of the literal NULL, which takes the type that is wanted.
    Boolean,  ///< `boolean`
    TinyInt,  ///< `integer`, as are the next three.
    SmallInt,
    Int,
    BigInt,
    Decimal,        ///< `decimal`, without its point.
    Float,          ///< `single`
    Double,         ///< `real`
    Char,           ///< `text`, in UTF-8.
    VarChar,        ///< `text`, in UTF-8.
    Binary,         ///< `text`
    VarBinary,      ///< `text`
    Date,           ///< `integer`, in days since 1970.
    Time,           ///< `integer`, in nanoseconds since midnight.
    Timestamp,      ///< `moment`, the reading of a calendar and a clock.
    TimestampLtz,   ///< `moment`, in UTC.
    DayInterval,    ///< `integer`, in milliseconds.
    MonthInterval,  ///< `integer`, in months.
    Array,          ///< `items`
    Map,            ///< `items`: each key and then its value, in the order of the keys.
    Multiset,       ///< As a map from each element to its count, an INT.
    Row,            ///< `items`
  };

  static constexpr int lengthMax = std::numeric_limits<int>::max();
  static constexpr int decimalDigitsMax = 38;

  Type(Kind own = Null, int digits = 0, int places = 0)
      : kind(own), precision(digits), scale(places) {}

  static Type string() { return {VarChar, lengthMax}; }
  static Type bytes() { return {VarBinary, lengthMax}; }
  static Type arrayOf(Type element);
  static Type mapOf(Type key, Type value);
  static Type multisetOf(Type element);
  static Type rowOf(std::vector<std::string> names, std::vector<Type> fields);

  bool is(Kind other) const { return kind == other; }
  bool isInteger() const { return kind >= TinyInt && kind <= BigInt; }
  bool isFloating() const { return kind == Float || kind == Double; }
  bool isNumber() const { return kind >= TinyInt && kind <= Double; }
  bool isString() const { return kind == Char || kind == VarChar; }
  bool isBytes() const { return kind == Binary || kind == VarBinary; }
  bool isTimestamp() const { return kind == Timestamp || kind == TimestampLtz; }
  bool isInterval() const { return kind == DayInterval || kind == MonthInterval; }
  bool isNested() const { return kind >= Array; }

  /// Of an integer type.
  int bits() const { return 8 << (static_cast<int>(kind) - static_cast<int>(TinyInt)); }
  /// The type of the item at `index` of a nested value.
  const Type& partAt(std::size_t index) const { return parts[index % parts.size()]; }

  /// As in "DECIMAL(10, 2)" and "ARRAY<STRING>".
  std::string text() const;

  bool operator==(const Type&) const = default;

  Kind kind;
  /// A decimal's digits, the digits of a second's fraction, or a string's length.
  int precision;
  int scale;
  /// An array's element, a map's key and value, or a row's fields.
  std::vector<Type> parts;
  /// Of a row's fields.
  std::vector<std::string> names;
};

}  // namespace weir::sql
