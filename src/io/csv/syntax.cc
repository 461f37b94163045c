#include "io/csv/syntax.h"

#include <algorithm>

#include "io/text/ascii.h"

namespace weir::csv_text {
namespace {

// `text` starts with a quote. `npos` if nothing closes it.
std::size_t closingQuote(std::string_view text) {
  const char quote = text.front();
  std::size_t at = text.find(quote, 1);
  while (at < text.size() - 1 && text[at + 1] == quote) at = text.find(quote, at + 2);
  return at;
}

}  // namespace

bool opensQuote(std::string_view field, const Dialect& dialect) {
  consumeWhile(field, [](char c) { return c == ' '; });
  return !field.empty() && field.front() == dialect.quote;
}

std::string_view unquote(std::string_view field, const Dialect& dialect, std::string& scratch) {
  const std::string_view text = trimBlanks(field);
  if (!opensQuote(field, dialect)) return text;
  const char quote = text.front();
  const std::string_view inner = text.substr(1, text.size() - 2);
  if (text.size() >= 2 && text.back() == quote && std::ranges::count(inner, quote) == 0) {
    return inner;
  }
  if (!isQuotedRightly(field, dialect)) return text;
  scratch.clear();
  for (std::size_t i = 0; i < inner.size(); i += inner[i] == quote ? 2 : 1) scratch += inner[i];
  return scratch;
}

bool isQuotedRightly(std::string_view field, const Dialect& dialect) {
  const std::string_view text = trimBlanks(field);
  return !opensQuote(field, dialect) || closingQuote(text) == text.size() - 1;
}

bool isBlankRecord(std::string_view record, const Dialect& dialect) {
  return std::ranges::all_of(record, [&](char c) { return c == dialect.separator || isBlank(c); });
}

std::uint32_t countLineBreaks(std::string_view text, bool afterCr) {
  std::uint32_t count = 0;
  for (const char c : text) {
    count += breaksLine(c, afterCr) ? 1 : 0;
    afterCr = c == '\r';
  }
  return count;
}

}  // namespace weir::csv_text
