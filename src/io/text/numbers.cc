#include "io/text/numbers.h"

#include <algorithm>
#include <cstdint>

#include "io/text/ascii.h"

namespace weir {
namespace {

// True for a minus.
bool consumeSign(std::string_view& text) {
  if (consume(text, "-") || consume(text, "−")) return true;
  consume(text, "+");
  return false;
}

std::string_view consumeGroupMark(std::string_view& text, std::string_view otherMark) {
  using namespace std::string_view_literals;
  for (const std::string_view mark : {otherMark, " "sv, "'"sv, "’"sv, "\u00A0"sv, "\u202F"sv}) {
    if (consume(text, mark)) return mark;
  }
  return {};
}

// Groups have three digits, though in India those before the last have two.
bool consumeWholePart(std::string_view& text, std::string_view otherMark, std::string& plain) {
  std::string_view group = consumeWhile(text, isDigit);
  plain += group;
  const std::string_view mark = consumeGroupMark(text, otherMark);
  if (mark.empty()) return true;
  if (group.empty() || group.size() > 3 || group.front() == '0') return false;
  do {
    group = consumeWhile(text, isDigit);
    if (group.size() != 3 && (group.size() != 2 || mark != ",")) return false;
    plain += group;
  } while (consume(text, mark));
  return group.size() == 3;
}

bool rewrite(std::string_view text, Notation notation, std::string& plain) {
  const bool comma = notation == Notation::Comma;
  plain = consumeSign(text) ? "-" : "";
  if (!consumeWholePart(text, comma ? "." : ",", plain)) return false;
  if (consume(text, comma ? "," : ".") && !text.empty() && isDigit(text.front())) {
    plain.append(".").append(consumeWhile(text, isDigit));
  }
  if (plain.empty() || plain == "-") return false;
  if (consume(text, "e") || consume(text, "E")) {
    plain += consumeSign(text) ? "e-" : "e";
    if (text.empty() || !isDigit(text.front())) return false;
    plain += consumeWhile(text, isDigit);
  }
  return text.empty();
}

// What spreadsheets and keyboards do to a number is named, as it is easy to look past.
Problem notANumber(std::string_view text) {
  std::string_view cause;
  if (text.find("\xEF\xBC") != std::string_view::npos) {
    cause = ": it has full-width characters";
  } else if (std::ranges::any_of(text, isDigit) &&
             text.find_first_not_of("0123456789+-.,' eE") != std::string_view::npos) {
    cause = ": it has a unit or other text beside its digits";
  }
  return {std::string("is not a number").append(cause)};
}

Problem otherNotation(Notation expected) {
  const std::string mark = expected == Notation::Comma ? "comma" : "point";
  return {"is not a number with a decimal " + mark + " (the option decimalMark chooses the mark)"};
}

std::int64_t exponentOf(std::string_view text) {
  constexpr std::int64_t magnitudeMax = std::int64_t{1} << 40;
  const bool negative = consumeSign(text);
  std::int64_t magnitude = 0;
  for (const char digit : text) magnitude = std::min(magnitude * 10 + (digit - '0'), magnitudeMax);
  return negative ? -magnitude : magnitude;
}

/// A plain number, taken apart.
struct Digits {
  explicit Digits(std::string_view plain)
      : negative(consumeSign(plain)), whole(consumeWhile(plain, isDigit)) {
    consume(plain, ".");
    fraction = consumeWhile(plain, isDigit);
    consume(plain, "e");
    beforePoint = std::ssize(whole) + exponentOf(plain);
  }

  bool negative;
  std::string_view whole, fraction;
  std::int64_t beforePoint = 0;
};

}  // namespace

Outcome readNumber(std::string_view text, Notation& notation, std::string& plain) {
  if (isKnown(notation) && rewrite(text, notation, plain)) return {};
  std::string withComma;
  const bool point = rewrite(text, Notation::Point, plain);
  const bool comma = rewrite(text, Notation::Comma, withComma);
  if (!point && !comma) return notANumber(text);
  if (isKnown(notation)) return otherNotation(notation);
  if (point && comma && plain == withComma) return {};
  const bool likely = notation == Notation::LikelyPoint && text.find(',') == std::string_view::npos;
  if (point != comma || likely) {
    notation = point ? Notation::Point : Notation::Comma;
    if (!point) plain = withComma;
    return {};
  }
  return Problem{"is ambiguous: set decimalMark to point to read " + plain +
                     ", or to comma to read " + withComma +
                     " (in C++, DecimalMark::Point or DecimalMark::Comma)",
                 true};
}

ScaledNumber scaleNumber(std::string_view plain, int power) {
  constexpr WideInteger magnitudeMax = WideInteger{1'000'000'000'000'000} * 1'000'000'000'000'000;
  const Digits digits(plain);
  ScaledNumber number;
  std::int64_t places = digits.beforePoint + power;
  const auto append = [&](char digit) {
    if (places-- > 0) {
      number.value = std::min(number.value * 10 + (digit - '0'), magnitudeMax);
    } else if (digit != '0') {
      number.exact = false;
    }
  };
  for (const char digit : digits.whole) append(digit);
  for (const char digit : digits.fraction) append(digit);
  while (places > 0 && number.value != 0 && number.value != magnitudeMax) append('0');
  if (digits.negative) number.value = -number.value;
  return number;
}

std::optional<WideInteger> toDecimal(std::string_view plain, int precision, int scale) {
  const Digits digits(plain);
  const WideInteger bound = widePowerOfTen(precision), lastWithRoom = bound / 10 - 1;
  std::int64_t places = digits.beforePoint + scale;
  WideInteger value = 0;
  const auto append = [&](char digit) {
    if (places > 0) value = value > lastWithRoom ? bound : value * 10 + (digit - '0');
    if (places-- == 0 && digit >= '5') ++value;
  };
  for (const char digit : digits.whole) append(digit);
  for (const char digit : digits.fraction) append(digit);
  while (places > 0 && value != 0 && value < bound) append('0');
  if (value >= bound) return std::nullopt;
  return digits.negative ? -value : value;
}

}  // namespace weir
