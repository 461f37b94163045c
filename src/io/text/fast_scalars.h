#pragma once

// More fast paths, under the rules of fast_values.h: for booleans, decimals and dates, and the
// choice of one for a timestamp.

#include <chrono>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "io/schema_access.h"
#include "io/text/fast_values.h"
#include "io/text/ledger.h"

namespace weir {

struct PlainBool {
  bool operator()(std::string_view text, void* member) const {
    const Word word = loadWord(text.data() + text.size() - 8);
    const bool yes = (text.size() == 4) & (word >> 32 == loadWord("    true") >> 32);
    const bool no = (text.size() == 5) & (word >> 24 == loadWord("   false") >> 24);
    *static_cast<bool*>(member) = yes;
    return yes | no;
  }
};

/// An integer that is held in 64 bits, and must fit `Schema::bits`.
class NarrowInteger {
 public:
  explicit NarrowInteger(int bits) : greatest_((std::uint64_t{1} << (bits - 1)) - 1) {}

  // Signs come mixed in many columns, so there is no branch on them.
  bool operator()(std::string_view text, void* member) const {
    const std::uint64_t minus = !text.empty() && text.front() == '-' ? 1 : 0;
    std::uint64_t magnitude = 0;
    if (!readDigits({text.data() + minus, text.size() - minus}, magnitude) || magnitude > greatest_)
      return false;
    const std::uint64_t value = (magnitude ^ (0 - minus)) + minus;
    std::memcpy(member, &value, sizeof value);
    return true;
  }

 private:
  std::uint64_t greatest_;
};

/// `[-]digits[mark digits]` into a `Decimal`, where nothing needs rounding and 64 bits suffice.
class ExactDecimal {
 public:
  /// Without `takesMarks` it leaves a number that would settle its column's notation.
  ExactDecimal(const Schema& schema, Notation notation, bool takesMarks)
      : scale_(schema.scale),
        mark_(notation == Notation::Comma ? ',' : '.'),
        takesMarks_(takesMarks),
        unit_(schema.scale <= digitsMax ? static_cast<std::uint64_t>(widePowerOfTen(schema.scale))
                                        : 0),
        wholeBound_(static_cast<std::uint64_t>(
            schema.scale <= digitsMax
                ? widePowerOfTen(std::min(schema.precision, digitsMax) - schema.scale)
                : 0)) {}

  bool operator()(std::string_view text, void* member) const {
    const bool minus = consumeMinus(text);
    std::size_t places = scale_;
    // A column mostly has all the places of its scale, which spares the search.
    if (text.size() <= places || text[text.size() - places - 1] != mark_) {
      const std::size_t mark = text.find(mark_);
      if (mark == std::string_view::npos) return store(minus, text, 0, member);
      places = text.size() - mark - 1;
    }
    std::uint64_t fraction = 0;
    if (!takesMarks_ || places > scale_ || !readDigits(text.substr(text.size() - places), fraction))
      return false;
    for (std::size_t missing = scale_ - places; missing > 0; --missing) fraction *= 10;
    return store(minus, {text.data(), text.size() - places - 1}, fraction, member);
  }

 private:
  static constexpr int digitsMax = 18;

  bool store(bool minus, std::string_view digits, std::uint64_t fraction, void* member) const {
    std::uint64_t whole = 0;
    if (!readDigits(digits, whole) || whole >= wholeBound_) return false;
    const auto magnitude = static_cast<std::int64_t>(whole * unit_ + fraction);
    const WideInteger value = minus ? -magnitude : magnitude;
    std::memcpy(member, &value, sizeof value);
    return true;
  }

  std::size_t scale_;
  char mark_;
  bool takesMarks_;
  std::uint64_t unit_, wholeBound_;
};

/// `YYYY-MM-DD` into a `Date` of `size` bytes.
struct IsoDate {
  std::size_t size = sizeof(std::int64_t);

  bool operator()(std::string_view text, void* member) const {
    if (text.size() != 10) return false;
    constexpr Word limits = 0x7F76767F76767676;  // "9999-99-"
    const Word start = wordAt(text, 0) ^ loadWord("0000-00-");
    const Word end = digitsBefore(text.data() + 10, 2);
    if ((beyond(limits, start) | nonDigits(end)) != 0) return false;
    const auto pair = [](Word digits) {
      return static_cast<unsigned>((digits & 0xFF) * 10 + (digits >> 8 & 0xFF));
    };
    const std::chrono::year_month_day date(
        std::chrono::year(static_cast<int>(pair(start) * 100 + pair(start >> 16))),
        std::chrono::month(pair(start >> 40)), std::chrono::day(pair(end >> 48)));
    if (!date.ok()) return false;
    detail::storeBits(std::chrono::sys_days(date).time_since_epoch().count(), member, size);
    return true;
  }
};

/// The fast path for a timestamp of `schema`, which it stores as a `Timestamp`.
inline IsoTime isoTimeFor(const Schema& schema, const TimeOptions& options, bool declared) {
  const bool isLocal = schema.kind == Schema::Kind::LocalTime;
  return IsoTime(isLocal || options.zone == "UTC", schema.precision, declared,
                 declared || !isLocal);
}

/// Likewise. It takes nothing if a number might have more digits than the schema keeps.
inline EpochTime epochTimeFor(const Schema& schema, EpochUnit given, const ColumnState* column,
                              bool declared) {
  const EpochUnit unit = given == EpochUnit::Detect && column ? column->reading.epochUnit : given;
  const bool fits = unit == EpochUnit::Detect ? schema.precision == 9 && !declared
                                              : 9 - powerOfTenOf(unit) <= schema.precision;
  if (!fits) return {.sizes = 0};
  return column ? EpochTime::in(column->reading, given) : EpochTime{given};
}

}  // namespace weir
