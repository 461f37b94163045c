// The case of letters, the classes of characters, and their codes.

#include <unicase.h>
#include <unictype.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "io/text/ascii.h"
#include "io/text/utf8.h"
#include "sql/functions/casts/scalar_reading.h"
#include "sql/functions/characters.h"
#include "sql/functions/tables.h"

namespace weir::sql {
namespace {

template <bool Upper>
char inCase(char c) {
  return static_cast<char>(c ^ (static_cast<unsigned char>(c - (Upper ? 'a' : 'A')) < 26 ? 32 : 0));
}

template <bool Upper>
void changeCase(Arguments arguments, Value& result) {
  const std::string_view given = arguments.text(0);
  std::string& text = result.editText();
  text.resize(given.size());
  char* const changed = text.data();
  unsigned char bits = 0;
  for (std::size_t i = 0; i < given.size(); ++i) {
    bits |= static_cast<unsigned char>(given[i]);
    changed[i] = inCase<Upper>(given[i]);
  }
  if (bits < 0x80) return;

  std::size_t size = 0;
  const std::unique_ptr<std::uint8_t, decltype(&std::free)> mapped(
      (Upper ? u8_toupper : u8_tolower)(reinterpret_cast<const std::uint8_t*>(given.data()),
                                        given.size(), nullptr, nullptr, nullptr, &size),
      std::free);
  if (!mapped) throw std::bad_alloc();
  text.assign(reinterpret_cast<const char*>(mapped.get()), size);
}

void capitalize(Arguments arguments, Value& result) {
  bool inWord = false;
  for (char& c : result.editText() = arguments.text(0)) {
    c = inWord ? inCase<false>(c) : inCase<true>(c);
    inWord = isLetter(c) || isDigit(c);
  }
}

/// Whether it has characters, and each is of that category of Unicode.
bool isAllOf(std::string_view text, uc_general_category_t category) {
  do {
    const Character first = firstCharacter(text);
    if (first.size == 0 || !uc_is_general_category(first.code, category)) return false;
    text.remove_prefix(first.size);
  } while (!text.empty());
  return true;
}

bool isLetters(std::string_view text) { return isAllOf(text, UC_LETTER); }
bool isDigits(std::string_view text) { return isAllOf(text, UC_DECIMAL_DIGIT_NUMBER); }
bool isNumeral(std::string_view text) {
  double ignored = 0;
  return readReal(trimmed(text), ignored);
}

/// NULL fails each test. A number passes if `numberPasses`.
ExpressionPtr bindClassTest(Call& call, bool (*test)(std::string_view), bool numberPasses) {
  return call.eager(Type::Boolean, [=, isText = call.type(0).isString()](Arguments arguments,
                                                                         Value& result) {
    result.setBoolean(!arguments[0].isNull() && (isText ? test(arguments.text(0)) : numberPasses));
  });
}

void firstCode(Arguments arguments, Value& result) {
  const std::string_view text = arguments.text(0);
  result.setInteger(text.empty() ? 0 : static_cast<signed char>(text[0]));
}

void characterOfCode(Arguments arguments, Value& result) {
  std::string& text = emptyText(result);
  const auto unit = static_cast<char16_t>(arguments.integer(0) & 0xff);
  if (arguments.integer(0) >= 0) appendUtf16(text, {&unit, 1});
}

}  // namespace

FunctionTable letterFunctions() {
  static constexpr Function table[] = {
      {"UPPER", "STRING", Type::VarChar, changeCase<true>},
      {"LOWER", "STRING", Type::VarChar, changeCase<false>},
      {"INITCAP", "STRING", Type::VarChar, capitalize},
      {"IS_ALPHA", "STRING|NUMBER",
       [](Call& call) { return bindClassTest(call, isLetters, false); }},
      {"IS_DIGIT", "STRING|NUMBER",
       [](Call& call) { return bindClassTest(call, isDigits, call.type(0).isInteger()); }},
      {"IS_DECIMAL", "STRING|NUMBER",
       [](Call& call) { return bindClassTest(call, isNumeral, true); }},
      {"ASCII", "STRING", Type::Int, firstCode},
      {"CHR", "INT", Type::VarChar, characterOfCode},
  };
  return table;
}

}  // namespace weir::sql
