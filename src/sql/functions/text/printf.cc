// PRINTF, with the common conversions of Java's Formatter.

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "io/text/ascii.h"
#include "io/text/utf8.h"
#include "sql/eval/decimal.h"
#include "sql/eval/value_text.h"
#include "sql/functions/characters.h"
#include "sql/functions/tables.h"

namespace weir::sql {
namespace {

/// %[position$][flags][width][.precision]conversion
struct Specifier {
  explicit Specifier(std::string_view& format) {
    std::string_view ahead = format;
    if (const int number = takeNumber(ahead); consume(ahead, "$")) {
      position = number;
      format = ahead;
    }
    flags = consumeWhile(format, [](char c) {
      return std::string_view("-+ 0,(#").find(c) != std::string_view::npos;
    });
    width = takeNumber(format);
    if (consume(format, ".")) precision = takeNumber(format);
    if (!format.empty()) conversion = format.front();
    format.remove_prefix(format.empty() ? 0 : 1);
  }

  static int takeNumber(std::string_view& format) {
    std::int64_t number = 0;
    for (const char c : consumeWhile(format, isDigit))
      checkResultSize(number = number * 10 + (c - '0'));
    return static_cast<int>(number);
  }

  bool has(char flag) const { return flags.find(flag) != std::string_view::npos; }
  int precisionOr(int otherwise) const { return precision < 0 ? otherwise : precision; }

  int position = 0, width = 0, precision = -1;
  std::string_view flags;
  char conversion = 0;
};

/// The digits of a number that is not negative, and how many of them come before its point.
struct Digits {
  /// From a spelling such as "0.25" or "1.5E-7".
  explicit Digits(std::string_view text)
      : digits(consumeWhile(text, isDigit)), point(std::ssize(digits)) {
    if (consume(text, ".")) digits += consumeWhile(text, isDigit);
    int exponent = 0;
    if (consume(text, "E")) std::from_chars(text.data(), text.data() + text.size(), exponent);
    const std::size_t zeros = std::min(digits.find_first_not_of('0'), digits.size() - 1);
    digits.erase(0, zeros);
    point = digits == "0" ? 1 : point + exponent - static_cast<std::int64_t>(zeros);
  }

  /// Half up, as Java rounds.
  void keep(std::int64_t count) {
    if (count >= std::ssize(digits)) return;
    const bool roundsUp = count >= 0 && digits[count] >= '5';
    digits.resize(std::max<std::int64_t>(count, 0));
    if (!roundsUp) return;
    while (digits.ends_with('9')) digits.pop_back();
    if (digits.empty()) {
      digits = "0";
      ++point;
    }
    ++digits.back();
  }

  std::string spelled(std::int64_t whole, int places) const {
    std::string text = whole > 0 ? "" : "0";
    for (std::int64_t i = std::min<std::int64_t>(whole, 0); i < whole + places; ++i) {
      if (i == whole) text += '.';
      text += i >= 0 && i < std::ssize(digits) ? digits[i] : '0';
    }
    return text;
  }

  std::string digits;
  std::int64_t point;
};

std::string spellMagnitude(std::string_view plain, const Specifier& specifier) {
  if (!isDigit(plain.front())) return std::string(plain);
  const char conversion = toLower(specifier.conversion);
  const int places = conversion == 'd' ? 0 : specifier.precisionOr(6);
  Digits number(plain);
  number.keep((conversion == 'e' ? 1 : number.point) + places);
  if (conversion == 'e') {
    std::string text = number.spelled(1, places) + (number.point < 1 ? "e-" : "e+");
    appendPadded(std::abs(number.point - 1), 2, text);
    return text;
  }
  std::string text = number.spelled(number.point, places);
  if (specifier.has(','))
    for (std::int64_t at = number.point - 3; at > 0; at -= 3) text.insert(at, 1, ',');
  return text;
}

std::string spellNumber(std::string_view plain, const Specifier& specifier) {
  const bool negative = consume(plain, "-"), brackets = negative && specifier.has('(');
  const std::string sign = brackets             ? "("
                           : negative           ? "-"
                           : specifier.has('+') ? "+"
                           : specifier.has(' ') ? " "
                                                : "";
  const std::string body = spellMagnitude(plain, specifier) + (brackets ? ")" : "");
  const std::int64_t zeros =
      specifier.has('0') ? specifier.width - std::ssize(sign) - std::ssize(body) : 0;
  return sign + std::string(std::max<std::int64_t>(zeros, 0), '0') + body;
}

std::string spellBits(std::int64_t number, int bits, const Specifier& specifier) {
  const bool isOctal = specifier.conversion == 'o';
  const std::uint64_t own = static_cast<std::uint64_t>(number) << (64 - bits) >> (64 - bits);
  std::array<char, 24> buffer{};
  std::string digits(
      buffer.data(),
      std::to_chars(buffer.data(), buffer.data() + buffer.size(), own, isOctal ? 8 : 16).ptr);
  const std::string prefix = !specifier.has('#') ? "" : isOctal ? "0" : "0x";
  const std::int64_t zeros =
      specifier.has('0') ? specifier.width - std::ssize(prefix) - std::ssize(digits) : 0;
  return prefix + digits.insert(0, std::max<std::int64_t>(zeros, 0), '0');
}

/// Empty if the conversion does not take the type.
std::optional<std::string> spellArgument(const Value& value, const Type& type,
                                         const Specifier& specifier, const Zone& zone) {
  const char conversion = toLower(specifier.conversion);
  if (conversion == 'b' || (conversion == 's' && type.is(Type::Boolean) && !value.isNull()))
    return !value.isNull() && (!type.is(Type::Boolean) || value.boolean()) ? "true" : "false";
  if (value.isNull()) return std::string("null").substr(0, specifier.precisionOr(4));
  const std::string plain = textOf(value, type, zone);
  if (conversion == 's')
    return std::string(firstCharacters(plain, specifier.precisionOr(Type::lengthMax)));
  if (!type.isInteger()) {
    const bool suits = type.isNumber() && (conversion == 'f' || conversion == 'e');
    return suits ? std::optional(spellNumber(plain, specifier)) : std::nullopt;
  }
  if (conversion == 'd') return spellNumber(plain, specifier);
  if (conversion == 'x' || conversion == 'o')
    return spellBits(value.integer(), type.bits(), specifier);
  if (conversion != 'c' || value.integer() < 0 || value.integer() > 0xffff) return std::nullopt;
  std::string character;
  appendUtf16(character, std::u16string(1, static_cast<char16_t>(value.integer())));
  return character;
}

void printFormatted(Arguments arguments, std::span<const Type> types, const Zone& zone,
                    Value& result) {
  std::string_view format = arguments.text(0);
  std::string& text = emptyText(result);
  for (std::size_t next = 1;;) {
    text += consumeWhile(format, [](char c) { return c != '%'; });
    if (!consume(format, "%")) return;
    const Specifier specifier(format);
    std::optional<std::string> field;
    if (specifier.conversion == '%' || specifier.conversion == 'n') {
      field = specifier.conversion == '%' ? "%" : "\n";
    } else if (const std::size_t index = specifier.position > 0 ? specifier.position : next++;
               index < arguments.size()) {
      field = spellArgument(arguments[index], types[index], specifier, zone);
    }
    if (!field) return result.setNull();
    if (specifier.conversion != toLower(specifier.conversion))
      for (char& c : *field) c = static_cast<char>(c >= 'a' && c <= 'z' ? c - 32 : c);
    const std::int64_t spaces = specifier.width - static_cast<std::int64_t>(characterCount(*field));
    if (spaces > 0) field->insert(specifier.has('-') ? field->size() : 0, spaces, ' ');
    appendChecked(*field, text);
  }
}

ExpressionPtr bindPrintf(Call& call) {
  std::vector<Type> types;
  for (const ExpressionPtr& argument : call.arguments) types.push_back(argument->type);
  const bool showsInstant = std::ranges::count(types, Type::TimestampLtz, &Type::kind) != 0;
  return call.eager(Type::string(), [types, zone = showsInstant ? call.zone() : Zone()](
                                        Arguments arguments, Value& result) {
    if (arguments[0].isNull()) return result.setNull();
    printFormatted(arguments, types, zone, result);
  });
}

}  // namespace

FunctionTable printfFunctions() {
  static constexpr Function table[] = {{"PRINTF", "STRING [, ANY, ...]", bindPrintf}};
  return table;
}

}  // namespace weir::sql
