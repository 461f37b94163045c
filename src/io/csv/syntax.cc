#include "io/csv/syntax.h"

#include <algorithm>

#include "io/text/ascii.h"

namespace weir::csv_text {
namespace {

// `text` starts with a quote. Beyond its end if nothing closes it.
std::size_t closingQuote(std::string_view text, const Dialect& dialect) {
  const char quote = text.front();
  std::size_t at = 1;
  for (; at < text.size(); ++at) {
    if (text[at] == dialect.escape) {
      ++at;
    } else if (text[at] == quote) {
      if (at + 1 == text.size() || text[at + 1] != quote) break;
      ++at;
    }
  }
  return at;
}

/// Before any other byte the escape is text, as in \N and C:\data.
bool isEscapable(char c, const Dialect& dialect) {
  return c == dialect.quote || c == dialect.separator || c == dialect.escape || isLineEnd(c);
}

}  // namespace

bool opensQuote(std::string_view field, const Dialect& dialect) {
  consumeWhile(field, [](char c) { return c == ' '; });
  return !field.empty() && field.front() == dialect.quote;
}

std::string_view unquote(std::string_view field, const Dialect& dialect, std::string& scratch) {
  const std::string_view text = trimBlanks(field);
  const bool quoted = opensQuote(field, dialect);
  const bool escaped = dialect.escape && text.find(*dialect.escape) != std::string_view::npos;
  if (!quoted && !escaped) return text;
  const char quote = text.front();
  const std::string_view inner = quoted ? text.substr(1, text.size() - 2) : text;
  if (!escaped && text.size() >= 2 && text.back() == quote && std::ranges::count(inner, quote) == 0)
    return inner;
  if (!isQuotedRightly(field, dialect)) return text;
  scratch.clear();
  for (std::size_t i = 0; i < inner.size(); ++i) {
    const bool escapes =
        inner[i] == dialect.escape && i + 1 < inner.size() && isEscapable(inner[i + 1], dialect);
    if (escapes || (quoted && inner[i] == quote)) ++i;
    scratch += inner[i];
  }
  return scratch;
}

bool isQuotedRightly(std::string_view field, const Dialect& dialect) {
  const std::string_view text = trimBlanks(field);
  return !opensQuote(field, dialect) || closingQuote(text, dialect) == text.size() - 1;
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
