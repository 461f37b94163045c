#include "io/spl/csv_record.h"

#include <bit>

#include "io/schema_access.h"
#include "io/spl/binary.h"
#include "io/text/fast_values.h"
#include "io/text/utf8.h"

namespace weir::detail {
namespace {

using Kind = Schema::Kind;

/// Has the top bit of the first byte that is `wanted`, and of no byte before it.
Word marks(Word bytes, char wanted) {
  const Word difference = bytes ^ inEachByte(static_cast<unsigned char>(wanted));
  return (difference - inEachByte(1)) & ~difference & inEachByte(0x80);
}

/// The first of the three bytes. An LF is sure to come.
const char* findStop(const char* text, char one, char other) {
  for (;; text += sizeof(Word)) {
    const Word bytes = loadWord(text);
    const Word found = marks(bytes, '\n') | marks(bytes, one) | marks(bytes, other);
    if (found != 0) return text + std::countr_zero(found) / 8;
  }
}

/// Appends the digits at `text` to `value`, and returns how many there were. Past 19 it overflows.
std::size_t addDigits(const char* text, std::uint64_t& value) {
  for (std::size_t total = 0;; total += sizeof(Word)) {
    const Word digits = loadWord(text + total) ^ inEachByte('0');
    const int count = std::countr_zero(nonDigits(digits)) / 8;
    if (count > 0) value = value * powersOfTen[count] + valueOfDigits(digits << (64 - 8 * count));
    if (count < 8) return total + count;
  }
}

/// The digits and the power of ten are both exact, so their quotient is correctly rounded.
template <class Float>
const char* readDecimal(const char* text, Float& value) {
  const bool minus = *text == '-';
  text += minus ? 1 : 0;
  std::uint64_t digits = 0;
  const std::size_t whole = addDigits(text, digits);
  const bool point = text[whole] == '.';
  const std::size_t decimals = point ? addDigits(text + whole + 1, digits) : 0;
  constexpr std::size_t exactDigits = sizeof(Float) == sizeof(float) ? 7 : 15;
  if (whole == 0 || whole + decimals > exactDigits || decimals >= powersOfTen.size())
    return nullptr;
  value = static_cast<Float>(static_cast<std::int64_t>(digits)) /
          static_cast<Float>(powersOfTen[decimals]);
  if (minus) value = -value;
  return text + whole + decimals + (point ? 1 : 0);
}

}  // namespace

CsvRecord::CsvRecord(const Schema& layout, const SplReadOptions& options, const void* defaults)
    : separator_(options.records.separator),
      ignoresExtra_(options.ignoreExtraValues),
      joinsAtCr_(options.joinsAtCr) {
  for (const Schema::Field& field : layout.fields) {
    Column& column = columns_.emplace_back(Column{field});
    const Schema& schema = field.schema;
    appendBinary(schema, static_cast<const char*>(defaults) + field.offset, column.fallback);
    if (schema.kind == Kind::Signed || schema.kind == Kind::Unsigned) {
      const bool isSigned = schema.kind == Kind::Signed;
      column.shape = isSigned ? Shape::Signed : Shape::Unsigned;
      column.greatest = UINT64_MAX >> (64 - 8 * schema.size + (isSigned ? 1 : 0));
    } else if (schema.kind == Kind::Float) {
      column.shape = schema.size == sizeof(float) ? Shape::Float : Shape::Double;
    } else if (schema.kind == Kind::String && !schema.unicode) {
      column.shape = Shape::String;
    }
  }
}

void CsvRecord::skipBlanks(TextScanner& scanner) const {
  consumeWhile(scanner.rest, [this](char c) { return isBlank(c) && c != separator_; });
}

inline const char* CsvRecord::readPlainString(const char* text, std::string& value) const {
  const bool quoted = *text == '"';
  if (!quoted && (*text == '\'' || isBlank(*text))) return nullptr;
  const char* const first = quoted ? text + 1 : text;
  const char* const stop = quoted ? findStop(first, '"', '\\') : findStop(first, separator_, '\r');
  if (quoted && *stop != '"') return nullptr;
  value.assign(first, stop - first);
  return quoted ? stop + 1 : stop;
}

inline const char* CsvRecord::readPlain(const char* text, const Column& column, void* value) const {
  switch (column.shape) {
    case Shape::Signed:
    case Shape::Unsigned: {
      const std::size_t sign = *text == '-' && column.shape == Shape::Signed ? 1 : 0;
      std::uint64_t magnitude = 0;
      const std::size_t count = addDigits(text + sign, magnitude);
      if (count == 0 || count > 19 || magnitude > column.greatest) return nullptr;
      storeBits(sign > 0 ? 0 - magnitude : magnitude, value, column.field.schema.size);
      return text + sign + count;
    }
    case Shape::Float:
      return readDecimal(text, *static_cast<float*>(value));
    case Shape::Double:
      return readDecimal(text, *static_cast<double*>(value));
    case Shape::String:
      return readPlainString(text, *static_cast<std::string*>(value));
    case Shape::Other:
      break;
  }
  return nullptr;
}

bool CsvRecord::read(TextScanner& scanner, void* tuple) const {
  const char* next = scanner.rest.data();
  const char* const end = next + scanner.rest.size();
  for (const Column& column : columns_) {
    if (&column != columns_.data()) {
      if (*next != separator_) [[unlikely]] {
        if (joinsAtCr_ && *next == '\r') ++next;
        scanner.rest = {next, end};
        if (*next != separator_) return failBefore(scanner, column);
      }
      ++next;
    }
    void* const value = static_cast<char*>(tuple) + column.field.offset;
    const char* const after = endsField(*next) ? nullptr : readPlain(next, column, value);
    if (after != nullptr && endsField(*after)) [[likely]] {
      next = after;
      continue;
    }
    scanner.rest = {next, end};
    if (!readField(scanner, column, value)) return failWithin(scanner, column);
    next = scanner.rest.data();
  }
  scanner.rest = {next, end};
  if (!scanner.rest.starts_with(separator_)) return true;
  if (!ignoresExtra_) {
    scanner.fault = "there are more than " + std::to_string(columns_.size()) +
                    " fields: set ignoreExtraCSVValues to pass over the others";
    return false;
  }
  consumeWhile(scanner.rest, [](char c) { return c != '\n' && c != '\r'; });
  return true;
}

bool CsvRecord::failBefore(TextScanner& scanner, const Column& column) const {
  return scanner.failExpecting(excerpt({&separator_, 1}) + " and the attribute " +
                               column.field.name);
}

bool CsvRecord::failWithin(TextScanner& scanner, const Column& column) {
  scanner.fault.insert(0, "attribute " + column.field.name + ": ");
  return false;
}

bool CsvRecord::readField(TextScanner& scanner, const Column& column, void* value) const {
  const Schema& schema = column.field.schema;
  const bool optional = schema.kind == Kind::Optional;
  const Schema& content = optional ? *schema.element : schema;
  skipBlanks(scanner);
  const char first = scanner.rest.empty() ? '\n' : scanner.rest.front();
  if (endsField(first)) return BinaryScanner(column.fallback).read(schema, value);
  if (content.kind == Kind::String && first != '"' && first != '\'') {
    const std::string_view raw =
        consumeWhile(scanner.rest, [this](char c) { return !endsField(c); });
    if (optional) value = schema.sequence.resize(value, trimBlanks(raw) == "null" ? 0 : 1);
    if (value == nullptr) return true;
    *static_cast<std::string*>(value) = raw;
    if (content.unicode) mendUtf8(*static_cast<std::string*>(value));
    return true;
  }
  if (!scanner.read(schema, value)) return false;
  skipBlanks(scanner);
  return scanner.rest.empty() || endsField(scanner.rest.front()) ||
         scanner.failExpecting("the end of the field");
}

}  // namespace weir::detail
