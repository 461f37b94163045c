#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

#include "io/print/scalar_text.h"
#include "io/schema_access.h"
#include "io/spl/escapes.h"
#include "io/text/hex.h"
#include "weir/io/spl_text.h"

namespace weir {
namespace {

using Kind = Schema::Kind;

/// The fast path, for prices and measurements. A decimal with no more digits than are printed comes
/// back unchanged from the float that is nearest to it, so it is what would be printed.
template <class Float>
bool appendShortDecimal(Float value, std::string& text) {
  constexpr bool narrow = sizeof(Float) == sizeof(float);
  constexpr std::int64_t scale = narrow ? 100 : 1'000'000;
  constexpr Float limit = narrow ? 1e4 : 1e9;
  const Float size = std::abs(value);
  if (!(size >= Float(0.001) && size < limit)) return false;
  const std::int64_t scaled = std::llrint(size * scale);
  if (static_cast<Float>(scaled) / scale != size) return false;
  std::array<char, 32> digits{'-'};
  char* end = std::to_chars(&digits[value < 0 ? 1 : 0], &digits[16], scaled / scale).ptr;
  if (scaled % scale != 0) {
    // The 1 that keeps the fraction's leading zeros gives way to the point.
    char* const point = end;
    end = std::to_chars(point, point + 8, scale + scaled % scale).ptr;
    *point = '.';
    while (end[-1] == '0') --end;
  }
  text.append(digits.data(), end - digits.data());
  return true;
}

template <class Float>
void appendFloat(Float value, std::string& text) {
  if (appendShortDecimal(value, text)) return;
  std::array<char, 32> digits;
  const char* const end =
      std::to_chars(digits.data(), digits.data() + digits.size(), value, std::chars_format::general,
                    std::numeric_limits<Float>::digits10)
          .ptr;
  text.append(digits.data(), end - digits.data());
}

/// Appends the escape for the character that starts `rest`, and returns its length. 0 if it has
/// none: bytes that are not UTF-8 pass as they are.
std::size_t appendEscape(std::string_view rest, std::string& text) {
  if (const std::size_t index = detail::escapedBytes.find(rest[0]); index != std::string::npos) {
    text += {'\\', detail::escapeLetters[index]};
    return 1;
  }
  if (rest.starts_with("\u2028") || rest.starts_with("\u2029")) {
    text += rest[2] == '\xA8' ? "\\u2028" : "\\u2029";
    return 3;
  }
  const bool highControl = rest[0] == '\xC2' && rest.size() > 1 && (rest[1] & 0xE0) == 0x80;
  if ((rest[0] & 0x80) != 0 && !highControl) return 0;
  text += "\\u00";
  appendHex(rest.substr(highControl ? 1 : 0, 1), text);
  return highControl ? 2 : 1;
}

constexpr std::array<bool, 256> mayNeedEscape = [] {
  std::array<bool, 256> table{};
  for (int byte = 0; byte < ' '; ++byte) table[byte] = true;
  for (const int byte : {int{'"'}, int{'\\'}, 0x7F, 0xC2, 0xE2}) table[byte] = true;
  return table;
}();

void appendString(std::string_view rest, std::string& text) {
  text += '"';
  for (;;) {
    text +=
        consumeWhile(rest, [](char c) { return !mayNeedEscape[static_cast<unsigned char>(c)]; });
    if (rest.empty()) break;
    const std::size_t length = appendEscape(rest, text);
    if (length == 0) text += rest[0];
    rest.remove_prefix(std::max<std::size_t>(length, 1));
  }
  text += '"';
}

void appendTime(Schema::SplitTime time, std::string& text) {
  text += '(' + std::to_string(time.seconds) + ',' + std::to_string(time.nanoseconds) + ',' +
          std::to_string(time.machineId) + ')';
}

void appendCollection(const Schema& schema, const void* value, std::string& text) {
  text += schema.kind == Kind::List ? '[' : '{';
  bool first = true;
  detail::forEachEntry(schema, value, [&](const void* element, const void* mapped) {
    if (!std::exchange(first, false)) text += ',';
    appendSplText(*schema.element, element, text);
    if (mapped == nullptr) return;
    text += ':';
    appendSplText(*schema.mapped, mapped, text);
  });
  text += schema.kind == Kind::List ? ']' : '}';
}

void appendStruct(const Schema& schema, const void* value, std::string& text) {
  text += '{';
  for (const Schema::Field& field : schema.fields) {
    if (&field != schema.fields.data()) text += ',';
    text.append(field.name) += '=';
    appendSplText(field.schema, static_cast<const char*>(value) + field.offset, text);
  }
  text += '}';
}

}  // namespace

void appendSplText(float value, std::string& text) { appendFloat(value, text); }

void appendSplText(double value, std::string& text) { appendFloat(value, text); }

void appendSplText(const Schema& schema, const void* value, std::string& text) {
  switch (schema.kind) {
    case Kind::Bool:
    case Kind::Signed:
    case Kind::Unsigned:
    case Kind::Line:
      return detail::scalarPrinter(schema)(schema, value, text);
    case Kind::Decimal:
    case Kind::Date:
    case Kind::TimeOfDay:
    case Kind::LocalTime:
      return appendString(detail::scalarText(schema, value), text);
    case Kind::Float:
      if (schema.size == sizeof(float)) return appendFloat(detail::loadAs<float>(value), text);
      return appendFloat(detail::loadAs<double>(value), text);
    case Kind::String:
      return appendString(*static_cast<const std::string*>(value), text);
    case Kind::Bytes:
      return appendHex(*static_cast<const std::string*>(value), text);
    case Kind::Time:
      return appendTime(detail::loadTime(schema, value), text);
    case Kind::Enum:
      return detail::appendEnumerator(schema, value, text);
    case Kind::Optional:
      if (schema.sequence.length(value) > 0) {
        return appendSplText(*schema.element, schema.sequence.data(value), text);
      }
      text += "null";
      return;
    case Kind::List:
    case Kind::Set:
    case Kind::Map:
      return appendCollection(schema, value, text);
    case Kind::Struct:
      return appendStruct(schema, value, text);
  }
}

std::string splTypeName(const Schema& schema) {
  const std::string bits = std::to_string(8 * schema.size);
  switch (schema.kind) {
    case Kind::Bool:
      return "boolean";
    case Kind::Signed:
      return "int" + bits;
    case Kind::Unsigned:
    case Kind::Line:
      return "uint" + bits;
    case Kind::Float:
      return "float" + bits;
    case Kind::String:
      return schema.unicode ? "ustring" : "rstring";
    case Kind::Decimal:
    case Kind::Date:
    case Kind::TimeOfDay:
    case Kind::LocalTime:
      return "rstring";
    case Kind::Bytes:
      return "blob";
    case Kind::Time:
      return "timestamp";
    case Kind::Enum:
      return "enum{" + detail::enumeratorsOf(schema) + "}";
    case Kind::Optional:
      return "optional<" + splTypeName(*schema.element) + ">";
    case Kind::List:
      return "list<" + splTypeName(*schema.element) + ">";
    case Kind::Set:
      return "set<" + splTypeName(*schema.element) + ">";
    case Kind::Map:
      return "map<" + splTypeName(*schema.element) + ", " + splTypeName(*schema.mapped) + ">";
    case Kind::Struct:
      break;
  }
  std::string members;
  for (const Schema::Field& field : schema.fields) {
    members += (members.empty() ? "" : ", ") + splTypeName(field.schema) + ' ' + field.name;
  }
  return "tuple<" + members + ">";
}

}  // namespace weir
