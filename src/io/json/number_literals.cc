#include "io/json/number_literals.h"

#include <algorithm>

#include "io/text/ascii.h"

namespace weir::detail {
namespace {

bool consumeDigits(std::string_view& text) {
  return !consumeWhile(text, [](char c) { return isDigit(c); }).empty();
}

// number = [ "-" ] ( "0" | digits ) [ "." digits ] [ ( "e" | "E" ) [ "+" | "-" ] digits ]
bool consumeNumber(std::string_view& text) {
  if (consume(text, "NaN")) return true;
  consume(text, "-");
  if (consume(text, "Infinity")) return true;
  if (!consume(text, "0") && !consumeDigits(text)) return false;
  if (consume(text, ".") && !consumeDigits(text)) return false;
  if (!consume(text, "e") && !consume(text, "E")) return true;
  if (!consume(text, "+")) consume(text, "-");
  return consumeDigits(text);
}

/// The position of the quote that closes the string opened at `quote`, or one past the text.
std::size_t closingQuote(std::string_view json, std::size_t quote) {
  std::size_t i = quote + 1;
  while (i < json.size() && json[i] != '"') i += json[i] == '\\' ? 2 : 1;
  return i;
}

}  // namespace

std::string_view numberAt(std::string_view json, std::size_t offset) {
  const std::string_view text = json.substr(std::min(offset, json.size()));
  std::string_view rest = text;
  return consumeNumber(rest) ? text.substr(0, text.size() - rest.size()) : std::string_view();
}

bool replaceNumbersByOffsets(std::string_view json, std::string& result) {
  result.clear();
  std::size_t copied = 0;
  for (std::size_t i = 0; i < json.size(); ++i) {
    const char c = json[i];
    if (c == '"') i = closingQuote(json, i);
    if (!isDigit(c) && c != '-' && c != 'N' && c != 'I') continue;
    const std::string_view number = numberAt(json, i);
    if (number.empty()) return false;
    // The space keeps what follows a malformed number, such as 01 or 1.2.3, from joining on.
    result.append(json.substr(copied, i - copied)).append(std::to_string(i)) += ' ';
    copied = i + number.size();
    i = copied - 1;
  }
  result += json.substr(copied);
  return true;
}

std::string restoreNumbers(std::string_view part, std::string_view json) {
  std::string result;
  while (!part.empty()) {
    if (const std::string_view digits = consumeWhile(part, isDigit); !digits.empty()) {
      result += numberAt(json, std::stoul(std::string(digits)));
      continue;
    }
    const std::size_t size = part.front() == '"' ? closingQuote(part, 0) + 1 : 1;
    result += part.substr(0, size);
    part.remove_prefix(size);
  }
  return result;
}

}  // namespace weir::detail
