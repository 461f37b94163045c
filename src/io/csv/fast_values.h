#pragma once

// Fast paths for the commonest spellings. Each either stores what `ValueParser` would and returns
// true, or returns false. They load whole words, so the text must lie in a `TextBuffer`.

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

#include "io/csv/text_buffer.h"
#include "io/text/ascii.h"
#include "io/text/numbers.h"
#include "io/text/time_parser.h"
#include "weir/core/time.h"
#include "weir/io/read_options.h"

namespace weir::csv_text {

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

/// The 1 to 8 bytes before `end`, each digit as its value, with zeros in front.
inline Word digitsBefore(const char* end, std::size_t count) {
  return (loadWord(end - 8) ^ inEachByte('0')) & (~Word{0} << (64 - 8 * count));
}

/// The top bit of each byte that is not from 0 to 9.
constexpr Word nonDigits(Word digits) {
  return (((digits & inEachByte(0x7F)) + inEachByte(0x76)) | digits) & inEachByte(0x80);
}

/// Adds neighbouring digits, then pairs, then fours: three multiplications, not eight.
constexpr std::uint64_t valueOfDigits(Word digits) {
  digits = ((digits * (1 + (10 << 8))) >> 8) & 0x00FF00FF00FF00FF;
  digits = ((digits * (1 + (100 << 16))) >> 16) & 0x0000FFFF0000FFFF;
  return (digits * (1 + (Word{10'000} << 32))) >> 32;
}

/// 1 to 19 digits, which cannot overflow.
inline bool readDigits(std::string_view text, std::uint64_t& value) {
  if (text.size() - 1 >= 19) return false;
  std::size_t used = (text.size() - 1) % 8 + 1;
  Word digits = digitsBefore(text.data() + used, used);
  Word wrong = nonDigits(digits);
  for (value = valueOfDigits(digits); used < text.size(); used += 8) {
    digits = digitsBefore(text.data() + used + 8, 8);
    wrong |= nonDigits(digits);
    value = value * 100'000'000 + valueOfDigits(digits);
  }
  return wrong == 0;
}

/// Without a branch, as signs are often mixed.
inline bool consumeMinus(std::string_view& text) {
  const bool minus = !text.empty() && text.front() == '-';
  text.remove_prefix(minus ? 1 : 0);
  return minus;
}

/// `[-]digits`. A loop over the digits would mispredict its end whenever lengths vary.
template <class Integer>
struct PlainInteger {
  bool operator()(std::string_view text, void* member) const {
    const bool minus = std::is_signed_v<Integer> && consumeMinus(text);
    std::uint64_t magnitude = 0;
    if (!readDigits(text, magnitude) ||
        magnitude > static_cast<std::uint64_t>(std::numeric_limits<Integer>::max())) {
      return false;
    }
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
  explicit ShortDecimal(Notation notation) : notation_(notation) {}

  bool operator()(std::string_view text, void* member) const {
    Float& value = *static_cast<Float*>(member);
    return readShort(text, value) || readLong(text, value);
  }

 private:
  bool readShort(std::string_view text, Float& value) const {
    const bool minus = consumeMinus(text);
    if (text.size() - 1 >= 8) return false;
    const char* end = text.data() + text.size();
    Word digits = digitsBefore(end, text.size());
    std::size_t decimals = 0;
    if (const Word others = nonDigits(digits); others != 0) {
      decimals = 7 - std::countr_zero(others) / 8;
      if ((others & (others - 1)) != 0 || decimals == 0 || *(end - decimals - 1) != mark_ ||
          (decimals == 3 && notation_ == Notation::Unknown)) {
        return false;
      }
      const Word whole = (others >> 7) - 1, fraction = ~((others << 1) - 1);
      digits = ((digits & whole) << 8) | (digits & fraction);
    }
    // Eight digits may not be exact in a float, but then there is no mark and nothing to divide.
    const auto numerator = static_cast<std::int64_t>(valueOfDigits(digits));
    value = static_cast<Float>(numerator) / static_cast<Float>(powersOfTen[decimals]);
    value = minus ? -value : value;
    return true;
  }

  bool readLong(std::string_view text, Float& value) const {
    if (notation_ != Notation::Point && notation_ != Notation::LikelyPoint) return false;
    if (text.empty() || !isDigit(text.back())) return false;
    const char* end = text.data() + text.size();
    const std::from_chars_result result = std::from_chars(text.data(), end, value);
    return result.ec == std::errc() && result.ptr == end;
  }

  Notation notation_;
  char mark_ = notation_ == Notation::Comma ? ',' : '.';
};

/// A string with no quote or blank at its ends. A short one is copied at a fixed length and then
/// cut, since a copy of its own length branches on that length.
struct BareString {
  char quote = '"';

  bool operator()(std::string_view text, void* member) const {
    constexpr std::size_t shortBytes = 15;
    static_assert(shortBytes <= paddingBytes);
    if (text.empty() || text.front() == quote || isBlank(text.front()) || isBlank(text.back())) {
      return false;
    }
    std::string& value = *static_cast<std::string*>(member);
    value.clear();
    if (text.size() <= shortBytes) {
      value.append(text.data(), shortBytes).erase(text.size());
    } else {
      value.append(text);
    }
    return true;
  }
};

/// `YYYY-MM-DDThh:mm:ss[.fraction][Z|+hh:mm]`, with a T or a space. Neighbouring rows mostly share
/// their minute, so the calendar is consulted only when the first sixteen bytes change.
class IsoTime {
 public:
  /// Unless `inUtc`, a time without a zone is left to the plain path.
  explicit IsoTime(bool inUtc) : inUtc_(inUtc) {}

  bool operator()(std::string_view text, void* member) {
    if (text.size() < 19) return false;
    const Word date = loadWord(text.data()), clock = loadWord(text.data() + 8);
    if (date != date_ || clock != clock_) {
      if (!readMinute(text.data(), minute_)) return false;
      date_ = date;
      clock_ = clock;
    }
    const int second = twoDigits(&text[17]);
    if (text[16] != ':' || second > 59) return false;
    text.remove_prefix(19);
    std::int64_t offset = 0, fraction = 0;
    if (!removeZone(text, offset) || !readFraction(text, fraction)) return false;
    *static_cast<Timestamp*>(member) =
        Timestamp(Duration((minute_ + second - offset) * powersOfTen[9] + fraction));
    return true;
  }

 private:
  /// Beyond the range of every part of a time if they are not digits.
  static int twoDigits(const char* text) {
    return isDigit(text[0]) && isDigit(text[1]) ? (text[0] - '0') * 10 + (text[1] - '0') : 100;
  }

  /// Leaves years near the ends of a `Timestamp`'s range to the plain path.
  static bool readMinute(const char* text, std::int64_t& seconds) {
    const int century = twoDigits(text), year = twoDigits(text + 2);
    const int hour = twoDigits(text + 11), minute = twoDigits(text + 14);
    const std::chrono::year_month_day day =
        std::chrono::year(century * 100 + year) / twoDigits(text + 5) / twoDigits(text + 8);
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
    return (zone[0] == '+' || zone[0] == '-') && hours <= 18 && minutes <= 59;
  }

  static bool readFraction(std::string_view rest, std::int64_t& nanoseconds) {
    if (rest.empty()) return true;
    std::uint64_t value = 0;
    if (!consume(rest, ".") || rest.size() > 9 || !readDigits(rest, value)) return false;
    nanoseconds = static_cast<std::int64_t>(value) * powersOfTen[9 - rest.size()];
    return true;
  }

  bool inUtc_;
  Word date_ = loadWord("1970-01-"), clock_ = loadWord("01T00:00");
  std::int64_t minute_ = 0;
};

/// A whole number of seconds or smaller units, as programs log them. Where the unit is detected, a
/// time since 2001 has 10, 13, 16 or 19 digits.
struct EpochTime {
  EpochUnit unit = EpochUnit::Detect;

  bool operator()(std::string_view text, void* member) const {
    std::uint64_t count = 0;
    if (!readDigits(text, count)) return false;
    const bool detect = unit == EpochUnit::Detect;
    if (detect && (text.size() < 10 || text.size() % 3 != 1 || text.front() == '0')) return false;
    const std::int64_t scale = powersOfTen[detect ? 19 - text.size() : powerOfTenOf(unit)];
    std::int64_t nanoseconds = 0;
    if (__builtin_mul_overflow(count, scale, &nanoseconds)) return false;
    *static_cast<Timestamp*>(member) = Timestamp(Duration(nanoseconds));
    return nanoseconds != maxTime.time_since_epoch().count();
  }
};

}  // namespace weir::csv_text
