#include "io/spl/text_scanner.h"

#include <charconv>
#include <cstdint>

#include "io/schema_access.h"
#include "io/spl/escapes.h"
#include "io/text/hex.h"
#include "io/text/numbers.h"
#include "io/text/utf8.h"
#include "io/text/value_parser.h"
#include "weir/io/spl_text.h"

namespace weir {
namespace detail {
namespace {

using Kind = Schema::Kind;

bool isWordPart(char c) { return isLetter(c) || isDigit(c) || c == '_' || c == '$'; }

/// `from_chars` takes no plus sign.
const char* afterPlus(std::string_view text) {
  return text.data() + (text.size() > 1 && text[0] == '+' && text[1] != '-' ? 1 : 0);
}

}  // namespace

void TextScanner::skipSpace() { consumeWhile(rest, isSpace); }

bool TextScanner::accept(char wanted) {
  skipSpace();
  return consume(rest, {&wanted, 1});
}

bool TextScanner::expect(char wanted) {
  return accept(wanted) || failExpecting(excerpt({&wanted, 1}));
}

std::string_view TextScanner::nextWord() const {
  std::string_view ahead = rest;
  return consumeWhile(ahead, isWordPart);
}

bool TextScanner::acceptWord(std::string_view word) {
  return nextWord() == word && consume(rest, word);
}

bool TextScanner::failExpecting(const std::string& wanted) {
  std::string_view found = rest.substr(0, rest.find_first_of(",\r\n", 1));
  if (found.starts_with('\r') || found.starts_with('\n')) found = {};
  fault = "expected " + wanted + ", but found " + (found.empty() ? "the end" : excerpt(found));
  return false;
}

bool TextScanner::fail(std::string_view text, const std::string& reason) {
  fault = excerpt(text) + ' ' + reason;
  return false;
}

bool TextScanner::read(const Schema& schema, void* value) {
  skipSpace();
  switch (schema.kind) {
    case Kind::Bool:
      return readBool(*static_cast<bool*>(value));
    case Kind::Signed:
    case Kind::Unsigned:
    case Kind::Line:
      return readInteger(schema, value);
    case Kind::Float:
      return schema.size == sizeof(float) ? readFloat(schema, *static_cast<float*>(value))
                                          : readFloat(schema, *static_cast<double*>(value));
    case Kind::String:
      return readString(schema, *static_cast<std::string*>(value));
    case Kind::Bytes:
      return readBytes(*static_cast<std::string*>(value));
    case Kind::Decimal:
    case Kind::Date:
    case Kind::TimeOfDay:
    case Kind::LocalTime: {
      std::string text;
      if (!readString(schema, text)) return false;
      fault = parseLoneValue(text, schema, value);
      return fault.empty();
    }
    case Kind::Time:
      return readTime(schema, value);
    case Kind::Enum:
      return readEnum(schema, value);
    case Kind::Optional:
      if (!acceptWord("null")) return read(*schema.element, schema.sequence.resize(value, 1));
      schema.sequence.resize(value, 0);
      return true;
    case Kind::List:
    case Kind::Set:
    case Kind::Map:
      return readCollection(schema, value);
    case Kind::Struct:
      break;
  }
  return readStruct(schema, value);
}

bool TextScanner::readBool(bool& value) {
  value = acceptWord("true");
  return value || acceptWord("false") || failExpecting("true or false");
}

bool TextScanner::readInteger(const Schema& schema, void* value) {
  const bool negative = rest.starts_with('-'), isSigned = schema.kind == Kind::Signed;
  std::uint64_t magnitude = 0;
  const auto [end, error] = std::from_chars(negative ? rest.data() + 1 : afterPlus(rest),
                                            rest.data() + rest.size(), magnitude);
  if (error == std::errc::invalid_argument) return failExpecting("an integer");
  const std::uint64_t greatest = UINT64_MAX >> (64 - 8 * schema.size + (isSigned ? 1 : 0));
  const std::uint64_t limit = !negative ? greatest : isSigned ? greatest + 1 : 0;
  if (error != std::errc() || magnitude > limit) {
    return fail(rest.substr(0, end - rest.data()), "is beyond the range of " + splTypeName(schema));
  }
  storeBits(negative ? 0 - magnitude : magnitude, value, schema.size);
  rest.remove_prefix(end - rest.data());
  return true;
}

template <class Float>
bool TextScanner::readFloat(const Schema& schema, Float& value) {
  const char* const start = afterPlus(rest);
  const auto [end, error] = std::from_chars(start, rest.data() + rest.size(), value);
  if (error == std::errc::invalid_argument) return failExpecting("a number");
  if (error != std::errc()) {
    // `from_chars` also refuses a number that rounds to zero.
    std::string plain;
    if (toPlainNumber({start, end}, Notation::Point, plain) || scaleNumber(plain, 0).value != 0) {
      return fail({start, end}, "is beyond the range of " + splTypeName(schema));
    }
    value = *start == '-' ? -Float{0} : Float{0};
  }
  rest.remove_prefix(end - rest.data());
  return true;
}

bool TextScanner::readString(const Schema& schema, std::string& value) {
  if (!rest.starts_with('"') && !rest.starts_with('\'')) return failExpecting("a quoted string");
  const std::string_view whole = rest;
  const char quote = rest[0];
  const auto isPlain = [quote](char c) { return c != quote && c != '\\'; };
  rest.remove_prefix(1);
  value = consumeWhile(rest, isPlain);
  while (consume(rest, "\\") && !rest.empty()) {
    if (!readEscape(value)) return false;
    value += consumeWhile(rest, isPlain);
  }
  if (rest.empty()) {
    openQuote = quote;
    return fail(whole.substr(0, whole.find('\n')), "has no closing quote");
  }
  rest.remove_prefix(1);
  if (schema.unicode) mendUtf8(value);
  return true;
}

bool TextScanner::readEscape(std::string& value) {
  if (!consume(rest, "u")) {
    const std::size_t index = escapeLetters.find(rest[0]);
    value += index == std::string_view::npos ? rest[0] : escapedBytes[index];
    rest.remove_prefix(1);
    return true;
  }
  // The backslash has been taken too.
  std::string_view escapes(rest.data() - 2, rest.size() + 2);
  if (!consumeUtf16Escapes(escapes, value))
    return failExpecting("four hexadecimal digits after \\u");
  rest = escapes;
  return true;
}

bool TextScanner::readBytes(std::string& value) {
  const std::string_view digits = nextWord();
  if (!parseHex(digits, value)) return fail(digits, "is not pairs of hexadecimal digits");
  rest.remove_prefix(digits.size());
  return true;
}

bool TextScanner::readTime(const Schema& schema, void* value) {
  const std::string_view before = rest;
  Schema::SplitTime time{};
  if (!accept('(')) return failExpecting("a timestamp, as (seconds,nanoseconds,machineId)");
  if (!read(schemaOf<std::int64_t>(), &time.seconds) || !expect(',') ||
      !read(schemaOf<std::uint32_t>(), &time.nanoseconds) ||
      (accept(',') && !read(schemaOf<std::int32_t>(), &time.machineId)) || !expect(')')) {
    return false;
  }
  const std::string_view text = before.substr(0, before.size() - rest.size());
  if (time.nanoseconds >= ticksPerSecond) {
    return fail(text, "has more nanoseconds than a second");
  }
  return storeTime(time, schema, value) || fail(text, "is not within the years 1678 to 2261");
}

bool TextScanner::readEnum(const Schema& schema, void* value) {
  const std::string_view name = nextWord();
  if (!storeEnumerator(name, schema, value))
    return failExpecting("one of " + enumeratorsOf(schema));
  rest.remove_prefix(name.size());
  return true;
}

bool TextScanner::readCollection(const Schema& schema, void* value) {
  const char close = schema.kind == Kind::List ? ']' : '}';
  if (!expect(schema.kind == Kind::List ? '[' : '{')) return false;
  bool good = true, first = true;
  fillCollection(schema, value, [&](void* element, void* mapped) {
    if (accept(close)) return false;
    good = (std::exchange(first, false) || accept(',') ||
            failExpecting("\",\" or " + excerpt({&close, 1}))) &&
           read(*schema.element, element) &&
           (mapped == nullptr || (expect(':') && read(*schema.mapped, mapped)));
    return good;
  });
  return good;
}

bool TextScanner::readStruct(const Schema& schema, void* value) {
  if (!expect('{')) return false;
  for (const Schema::Field& field : schema.fields) {
    if (&field != schema.fields.data() && !accept(',')) {
      return failExpecting("\",\" and the attribute " + field.name);
    }
    skipSpace();
    if (!acceptWord(field.name)) return failExpecting("the attribute " + field.name);
    if (!expect('=') || !read(field.schema, static_cast<char*>(value) + field.offset)) return false;
  }
  return expect('}');
}

}  // namespace detail

std::string parseSplText(std::string_view text, const Schema& schema, void* value) {
  detail::TextScanner scanner(text);
  if (scanner.read(schema, value)) {
    scanner.skipSpace();
    if (!scanner.rest.empty()) scanner.failExpecting("nothing more");
  }
  return std::move(scanner.fault);
}

}  // namespace weir
