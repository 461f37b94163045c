#pragma once

// CSV one byte at a time. This is the definition; the scanner is a faster way to the same answers.
//
//   record = field {separator field} (CR | LF)
//   field  = {space} quote {other | quote quote} quote {space} | {other}
//
// So a quote that does not start a field, as in 5" pipe, is text. The LF of a CRLF ends an empty
// record, which is skipped like any blank one, and nothing ever needs to look ahead. If there is an
// escape character, it and the byte after it count as `other`.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace weir::csv_text {

struct Dialect {
  char separator = ',';
  std::optional<char> quote = '"';
  std::optional<char> escape;
};

/// The separator of a file that has one column. It never occurs within a record.
inline constexpr char noSeparator = '\n';

enum class Place : std::uint8_t {
  FieldStart,
  Unquoted,
  AfterQuote,
  Quoted,
  EscapedInQuotes,
  Escaped
};

/// Whether a separator or line end would be text there.
constexpr bool isSheltered(Place place) { return place >= Place::Quoted; }

constexpr bool isLineEnd(char c) { return c == '\n' || c == '\r'; }

/// True if `c` is the first or only byte of a line break.
constexpr bool breaksLine(char c, bool afterCr) { return c == '\r' || (c == '\n' && !afterCr); }

constexpr bool endsField(Place place, char c, const Dialect& dialect) {
  return !isSheltered(place) && (c == dialect.separator || isLineEnd(c));
}

constexpr Place placeAfter(Place place, char c, const Dialect& dialect) {
  if (endsField(place, c, dialect)) return Place::FieldStart;
  if (place == Place::EscapedInQuotes) return Place::Quoted;
  if (place == Place::Escaped) return Place::Unquoted;
  if (c == dialect.escape) return place == Place::Quoted ? Place::EscapedInQuotes : Place::Escaped;
  if (place == Place::Quoted) return c == dialect.quote ? Place::AfterQuote : Place::Quoted;
  if (c == dialect.quote && place != Place::Unquoted) return Place::Quoted;
  return c == ' ' && place == Place::FieldStart ? Place::FieldStart : Place::Unquoted;
}

bool opensQuote(std::string_view field, const Dialect& dialect);

/// The text of a field, without the blanks or quotes around it. It is a part of `field` unless that
/// has doubled quotes or escapes; then it is `scratch`. A field that is quoted wrongly is only
/// trimmed.
std::string_view unquote(std::string_view field, const Dialect& dialect, std::string& scratch);

/// False if `field` opens a quote and does not end where that closes.
bool isQuotedRightly(std::string_view field, const Dialect& dialect);

/// True if `record` has nothing but separators and blanks.
bool isBlankRecord(std::string_view record, const Dialect& dialect);

std::uint32_t countLineBreaks(std::string_view text, bool afterCr);

}  // namespace weir::csv_text
