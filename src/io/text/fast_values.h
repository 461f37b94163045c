#pragma once

// Fast paths for the commonest spellings. Each either stores what `ValueParser` would and returns
// true, or returns false. They load whole words, so the text must lie in a `TextBuffer`.

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <chrono>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>

#include "io/text/ascii.h"
#include "io/text/numbers.h"
#include "io/text/text_buffer.h"
#include "io/text/time_parser.h"
#include "weir/core/time.h"
#include "weir/io/read_options.h"

namespace weir {

/// Eight bytes of text, the first one lowest.
using Word = std::uint64_t;
static_assert(std::endian::native == std::endian::little);

inline constexpr std::array<std::int64_t, 10> powersOfTen = {
    1, 10, 100, 1'000, 10'000, 100'000, 1'000'000, 10'000'000, 100'000'000, 1'000'000'000};

constexpr Word inEachByte(int byte) { return Word{0x0101010101010101} * static_cast<Word>(byte); }

inline Word loadWord(const char* bytes) {
  Word word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

inline Word wordAt(std::string_view text, std::size_t offset) {
  return loadWord(text.data() + offset);
}

/// By count: a mask of the last bytes of a word. A load is cheaper than a variable shift.
inline constexpr std::array<Word, 9> lastBytes = [] {
  std::array<Word, 9> masks{};
  for (std::size_t count = 1; count <= 8; ++count) masks[count] = ~Word{0} << (64 - 8 * count);
  return masks;
}();

/// The 0 to 8 bytes before `end`, each digit as its value, with zeros in front.
inline Word digitsBefore(const char* end, std::size_t count) {
  return (loadWord(end - 8) ^ inEachByte('0')) & lastBytes[count];
}

/// A byte of `limits` is 0x7F less the greatest value allowed there. The result has the top bit of
/// the first byte that is greater, and of no byte before it.
constexpr Word beyond(Word limits, Word bytes) {
  return ((bytes + limits) | bytes) & inEachByte(0x80);
}

inline constexpr Word digitLimits = inEachByte(0x7F - 9);

constexpr Word nonDigits(Word digits) { return beyond(digitLimits, digits); }

/// Adds neighbouring digits, then pairs, then fours: three multiplications, not eight.
constexpr std::uint64_t valueOfDigits(Word digits) {
  digits = ((digits * (1 + (10 << 8))) >> 8) & 0x00FF00FF00FF00FF;
  digits = ((digits * (1 + (100 << 16))) >> 16) & 0x0000FFFF0000FFFF;
  return (digits * (1 + (Word{10'000} << 32))) >> 32;
}

/// 1 to 19 digits, which cannot overflow.
inline bool readDigits(std::string_view text, std::uint64_t& value) {
  if (text.size() - 1 < 8) [[likely]] {
    const Word digits = digitsBefore(text.data() + text.size(), text.size());
    value = valueOfDigits(digits);
    return nonDigits(digits) == 0;
  }
  if (text.empty() || text.size() > 19) return false;
  Word wrong = 0;
  value = 0;
  for (std::size_t end = text.size() % 8; end <= text.size(); end += 8) {
    const Word digits = digitsBefore(text.data() + end, std::min<std::size_t>(end, 8));
    wrong |= nonDigits(digits);
    value = value * 100'000'000 + valueOfDigits(digits);
  }
  return wrong == 0;
}

inline bool consumeMinus(std::string_view& text) {
  const bool minus = !text.empty() && text.front() == '-';
  text.remove_prefix(minus ? 1 : 0);
  return minus;
}

/// `[-]digits`. A loop over the digits would mispredict its end whenever lengths vary.
template <class Integer>
struct PlainInteger {
  bool operator()(std::string_view text, void* member) const {
    std::uint64_t magnitude = 0;
    bool minus = false;
    if (!readDigits(text, magnitude)) [[unlikely]] {
      minus = std::is_signed_v<Integer> && consumeMinus(text);
      if (!minus || !readDigits(text, magnitude)) return false;
    }
    if (magnitude > static_cast<std::uint64_t>(std::numeric_limits<Integer>::max())) return false;
    const auto value = static_cast<Integer>(minus ? 0 - magnitude : magnitude);
    std::memcpy(member, &value, sizeof value);
    return true;
  }
};

/// `[-]digits[mark digits]` in eight bytes, as prices and measurements are. The digits and the
/// power of ten are both exact in a `Float`, so their quotient is correctly rounded. Longer numbers
/// with a point go to `from_chars` without being rewritten.
template <class Float>
class ShortDecimal {
 public:
  /// Without `takesMarks` it leaves a number that would settle its column's notation.
  explicit ShortDecimal(Notation notation, bool takesMarks = true)
      : notation_(notation), takesMarks_(takesMarks) {}

  bool operator()(std::string_view text, void* member) {
    Float& value = *static_cast<Float*>(member);
    std::string_view magnitude = text;
    const bool minus = consumeMinus(magnitude);
    if (magnitude.size() - 1 >= 8) [[unlikely]]
      return readLong(text, value);
    const Word bytes = digitsBefore(text.data() + text.size(), magnitude.size());
    if (!fitsShape(bytes)) [[unlikely]] {
      if (!learnShape(bytes)) return readLong(text, value);
    }
    // Eight digits may not be exact in a float, but then there is no mark and nothing to divide.
    const Word digits = ((bytes & shape_.beforeMark) << 8) | (bytes & shape_.afterMark);
    value = static_cast<Float>(static_cast<std::int32_t>(valueOfDigits(digits))) / shape_.divisor;
    if (minus) value = -value;
    return true;
  }

 private:
  /// Where the mark is. A column mostly has one number of decimals, and guessing that spares each
  /// row the wait for a search.
  struct Shape {
    Word mark = 0, limits = digitLimits;
    Word beforeMark = 0, afterMark = ~Word{0};
    Float divisor = 1;
  };

  bool fitsShape(Word bytes) const { return beyond(shape_.limits, bytes ^ shape_.mark) == 0; }

  bool learnShape(Word bytes) {
    shape_ = {};
    const Word others = nonDigits(bytes);
    if (others == 0 || !takesMarks_) return others == 0;
    const int markByte = std::countr_zero(others) / 8, decimals = 7 - markByte;
    if (decimals == 0 || (decimals == 3 && notation_ == Notation::Unknown)) return false;
    const Word mark = (notation_ == Notation::Comma ? ',' : '.') ^ '0';
    shape_ = {.mark = mark << (8 * markByte),
              .limits = digitLimits | (Word{0x7F} << (8 * markByte)),
              .beforeMark = ~lastBytes[decimals + 1],
              .afterMark = lastBytes[decimals],
              .divisor = static_cast<Float>(powersOfTen[decimals])};
    return fitsShape(bytes);
  }

  bool readLong(std::string_view text, Float& value) const {
    if (notation_ != Notation::Point && notation_ != Notation::LikelyPoint) return false;
    if (text.empty() || !isDigit(text.back())) return false;
    if (!takesMarks_ && text.find('.') != std::string_view::npos) return false;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size();
  }

  Notation notation_;
  bool takesMarks_;
  Shape shape_;
};

/// A string with no quote or blank at its ends. A short one is copied at a fixed length and then
/// cut, since a copy of its own length branches on that length.
struct BareString {
  char quote = '"';

  bool operator()(std::string_view text, void* member) const {
    constexpr std::size_t shortBytes = 15;
    static_assert(shortBytes <= paddingBytes);
    const auto isVisible = [](char c) { return static_cast<unsigned char>(c) > ' '; };
    if (text.empty() || text.front() == quote || !isVisible(text.front()) ||
        !isVisible(text.back())) [[unlikely]] {
      return false;
    }
    std::string& value = *static_cast<std::string*>(member);
    if (text.size() <= shortBytes) [[likely]] {
      value.assign(&text.front(), shortBytes).erase(text.size());
    } else {
      value.assign(text);
    }
    return true;
  }
};

/// `YYYY-MM-DDThh:mm:ss[.fraction][Z|+hh:mm]`, with a T or a space. Neighbouring rows mostly share
/// their minute, zone and length, so those are worked out once and then merely compared.
class IsoTime {
 public:
  /// Unless `inUtc`, a time without a zone is left to the plain path.
  /// So is one with more than `precision` digits in its fraction, unless it `truncates`.
  explicit IsoTime(bool inUtc, int precision = 9, bool truncates = false, bool takesOffsets = true)
      : inUtc_(inUtc), truncates_(truncates), takesOffsets_(takesOffsets), precision_(precision) {}

  bool operator()(std::string_view text, void* member) {
    if (!fitsShape(text)) [[unlikely]] {
      if (!learnShape(text)) return false;
    }
    constexpr Word limits = 0x767676767F767A7F;  // ":59.9999"
    const Word seconds = (wordAt(text, 16) ^ loadWord(":00.0000")) & shape_.secondsMask;
    if (beyond(limits, seconds) != 0) return false;
    std::uint64_t nanoseconds =
        valueOfDigits((seconds & lastBytes[4]) | ((seconds & ~lastBytes[4]) << 8)) * 100'000;
    if (shape_.lateMask != 0) {
      const Word late = (wordAt(text, 21) ^ inEachByte('0')) & shape_.lateMask;
      if (nonDigits(late) != 0) return false;
      nanoseconds += valueOfDigits(late);
    }
    if (shape_.unit != 0) [[unlikely]] {
      const std::uint64_t rest = nanoseconds % shape_.unit;
      if (rest != 0 && !truncates_) return false;
      nanoseconds -= rest;
    }
    const Timestamp time = shape_.minute + Duration(nanoseconds);
    std::memcpy(member, &time, sizeof time);
    return true;
  }

 private:
  struct Shape {
    std::size_t size = std::string_view::npos;
    /// The first sixteen bytes, and those of the zone within the last eight.
    Word date = 0, clock = 0, zone = 0, zoneMask = 0;
    /// What is present of ":ss.ffff", and of the five digits that may follow.
    Word secondsMask = 0, lateMask = 0;
    Timestamp minute;
    /// The nanoseconds in the last digit that is kept, if the text has more.
    std::uint64_t unit = 0;
  };

  bool fitsShape(std::string_view text) const {
    return text.size() == shape_.size && wordAt(text, 0) == shape_.date &&
           wordAt(text, 8) == shape_.clock &&
           (wordAt(text, text.size() - 8) & shape_.zoneMask) == shape_.zone;
  }

  [[gnu::noinline]] bool learnShape(std::string_view text) {
    if (text.size() < 19) return false;
    std::string_view fraction = text.substr(19);
    std::int64_t minute = 0, offset = 0;
    if (!readMinute(text, minute) || !removeZone(fraction, offset)) return false;
    if (fraction.size() == 1 || fraction.size() > 10) return false;
    const std::size_t early = std::min<std::size_t>(fraction.size(), 5);
    const Word zoneMask = lastBytes[text.size() - 19 - fraction.size()];
    shape_ = {.size = text.size(),
              .date = wordAt(text, 0),
              .clock = wordAt(text, 8),
              .zone = wordAt(text, text.size() - 8) & zoneMask,
              .zoneMask = zoneMask,
              .secondsMask = ~lastBytes[5 - early],
              .lateMask = lastBytes[5] & ~lastBytes[5 - (fraction.size() - early)],
              .minute = Timestamp(std::chrono::seconds(minute - offset))};
    if (std::ssize(fraction) > precision_ + 1) shape_.unit = powersOfTen[9 - precision_];
    return true;
  }

  /// Beyond the range of every part of a time if they are not digits.
  static int twoDigits(const char* text) {
    return isDigit(text[0]) && isDigit(text[1]) ? (text[0] - '0') * 10 + (text[1] - '0') : 100;
  }

  /// Leaves years near the ends of a `Timestamp`'s range to the plain path.
  static bool readMinute(std::string_view text, std::int64_t& seconds) {
    const int century = twoDigits(&text[0]), year = twoDigits(&text[2]);
    const int hour = twoDigits(&text[11]), minute = twoDigits(&text[14]);
    const std::chrono::year_month_day day =
        std::chrono::year(century * 100 + year) / twoDigits(&text[5]) / twoDigits(&text[8]);
    if (text[4] != '-' || text[7] != '-' || (text[10] != 'T' && text[10] != ' ') ||
        text[13] != ':' || century < 17 || century > 21 || year > 99 || !day.ok() || hour > 23 ||
        minute > 59) {
      return false;
    }
    seconds =
        ((std::chrono::sys_days(day).time_since_epoch().count() * 24 + hour) * 60 + minute) * 60;
    return true;
  }

  bool removeZone(std::string_view& rest, std::int64_t& offset) const {
    if (!rest.empty() && rest.back() == 'Z') {
      rest.remove_suffix(1);
      return true;
    }
    if (rest.size() < 6 || rest[rest.size() - 3] != ':') return inUtc_;
    const char* zone = &rest[rest.size() - 6];
    const std::int64_t hours = twoDigits(zone + 1), minutes = twoDigits(zone + 4);
    offset = (hours * 60 + minutes) * (zone[0] == '-' ? -60 : 60);
    rest.remove_suffix(6);
    return takesOffsets_ && (zone[0] == '+' || zone[0] == '-') && hours <= 18 && minutes <= 59;
  }

  bool inUtc_, truncates_, takesOffsets_;
  int precision_;
  Shape shape_;
};

/// A whole number of seconds or smaller units, as programs log them. Where the unit is detected, a
/// time since 2001 has 10, 13, 16 or 19 digits.
struct EpochTime {
  EpochUnit unit = EpochUnit::Detect;
  /// If that is `Detect`: a bit for each number of digits that is taken.
  std::uint32_t sizes = 1 << 10 | 1 << 13 | 1 << 16 | 1 << 19;

  /// In a column, only a number in the unit that it has shown.
  static EpochTime in(const ColumnReading& column, EpochUnit given) {
    const bool shown = column.epochUnit != EpochUnit::Detect;
    return {given, shown ? 1U << (19 - powerOfTenOf(column.epochUnit)) : 0};
  }

  bool operator()(std::string_view text, void* member) const {
    std::uint64_t count = 0;
    if (!readDigits(text, count) || (unit == EpochUnit::Detect && text.front() == '0'))
      return false;
    return store(count, text.size(), member);
  }

  /// For a number that has been read already.
  bool operator()(std::int64_t count, void* member) const {
    const std::int64_t billions = count / powersOfTen[9];
    std::size_t digits = 0;
    while (digits < powersOfTen.size() && billions >= powersOfTen[digits]) ++digits;
    return digits > 0 && store(count, 9 + digits, member);
  }

  bool store(std::uint64_t count, std::size_t digits, void* member) const {
    const bool detect = unit == EpochUnit::Detect;
    if (detect && (sizes >> digits & 1) == 0) return false;
    const std::int64_t scale = powersOfTen[detect ? 19 - digits : powerOfTenOf(unit)];
    std::int64_t nanoseconds = 0;
    if (__builtin_mul_overflow(count, scale, &nanoseconds)) return false;
    std::memcpy(member, &nanoseconds, sizeof nanoseconds);
    return nanoseconds != maxTime.time_since_epoch().count();
  }
};

}  // namespace weir
