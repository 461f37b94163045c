#include "io/spl/binary.h"

#include <algorithm>
#include <array>
#include <utility>

#include "io/print/scalar_text.h"
#include "io/schema_access.h"
#include "io/text/utf8.h"
#include "io/text/value_parser.h"
#include "weir/core/error.h"

namespace weir::detail {
namespace {

using Kind = Schema::Kind;

constexpr std::uint64_t longLength = 0x80;

void appendBits(std::uint64_t bits, std::size_t size, std::string& bytes) {
  std::array<char, 8> big{};
  for (std::size_t i = 0; i < big.size(); ++i) big[i] = static_cast<char>(bits >> (56 - 8 * i));
  bytes.append(big.data() + big.size() - size, size);
}

void appendLength(std::size_t length, std::string& bytes) {
  if (length > UINT32_MAX) throw DataError("a value is too long for the format bin");
  appendBits(std::min(length, longLength), 1, bytes);
  if (length >= longLength) appendBits(length, 4, bytes);
}

void appendString(const Schema& schema, const std::string& value, std::string& bytes) {
  if (schema.unicode) {
    const std::u16string units = toUtf16(value);
    appendLength(units.size(), bytes);
    for (const char16_t unit : units) appendBits(unit, 2, bytes);
    return;
  }
  schema.kind == Kind::Bytes ? appendBits(value.size(), 8, bytes)
                             : appendLength(value.size(), bytes);
  bytes += value;
}

}  // namespace

void appendBinary(const Schema& schema, const void* value, std::string& bytes) {
  switch (schema.kind) {
    case Kind::String:
    case Kind::Bytes:
      return appendString(schema, *static_cast<const std::string*>(value), bytes);
    case Kind::Decimal:
    case Kind::Date:
    case Kind::TimeOfDay:
    case Kind::LocalTime:
      return appendString(schema, scalarText(schema, value), bytes);
    case Kind::Time: {
      const Schema::SplitTime time = loadTime(schema, value);
      appendBits(time.seconds, 8, bytes);
      appendBits(time.nanoseconds, 4, bytes);
      return appendBits(time.machineId, 4, bytes);
    }
    case Kind::Enum:
      return appendBits(loadBits(value, schema.size), 4, bytes);
    case Kind::Optional:
      appendBits(schema.sequence.length(value), 1, bytes);
      if (bytes.back() != 0) appendBinary(*schema.element, schema.sequence.data(value), bytes);
      return;
    case Kind::List:
    case Kind::Set:
    case Kind::Map:
      appendLength(schema.collection.length(value), bytes);
      return forEachEntry(schema, value, [&](const void* element, const void* mapped) {
        appendBinary(*schema.element, element, bytes);
        if (mapped != nullptr) appendBinary(*schema.mapped, mapped, bytes);
      });
    case Kind::Struct:
      for (const Schema::Field& field : schema.fields) {
        appendBinary(field.schema, static_cast<const char*>(value) + field.offset, bytes);
      }
      return;
    default:
      return appendBits(loadBits(value, schema.size), schema.size, bytes);
  }
}

bool BinaryScanner::read(const Schema& schema, void* value) {
  std::uint64_t bits = 0;
  switch (schema.kind) {
    case Kind::String:
    case Kind::Bytes:
      return readString(schema, *static_cast<std::string*>(value));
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
      if (!readBits(4, bits)) return false;
      if (bits >= schema.enumerators.size()) {
        return fail("an enum has no value number " + std::to_string(bits));
      }
      break;
    case Kind::Optional: {
      if (!readBits(1, bits)) return false;
      void* content = schema.sequence.resize(value, bits == 0 ? 0 : 1);
      return bits == 0 || read(*schema.element, content);
    }
    case Kind::List:
    case Kind::Set:
    case Kind::Map:
      return readCollection(schema, value);
    case Kind::Struct:
      return std::ranges::all_of(schema.fields, [&](const Schema::Field& field) {
        return read(field.schema, static_cast<char*>(value) + field.offset);
      });
    default:
      if (!readBits(schema.size, bits)) return false;
      if (schema.kind == Kind::Bool) bits = std::min<std::uint64_t>(bits, 1);
  }
  storeBits(bits, value, schema.size);
  return true;
}

bool BinaryScanner::has(std::uint64_t size) {
  if (size > rest.size()) lacking = size - rest.size();
  return size <= rest.size();
}

bool BinaryScanner::readBits(std::size_t size, std::uint64_t& bits) {
  if (!has(size)) return false;
  bits = 0;
  for (const char byte : rest.substr(0, size)) bits = bits << 8 | static_cast<unsigned char>(byte);
  rest.remove_prefix(size);
  return true;
}

bool BinaryScanner::readLength(std::uint64_t& length) {
  if (!readBits(1, length)) return false;
  if (length > longLength) return fail("no length starts with the byte " + std::to_string(length));
  return length < longLength || readBits(4, length);
}

bool BinaryScanner::readString(const Schema& schema, std::string& value) {
  std::uint64_t length = 0;
  if (!(schema.kind == Kind::Bytes ? readBits(8, length) : readLength(length))) return false;
  if (!has(schema.unicode ? 2 * length : length)) return false;
  if (!schema.unicode) {
    value = rest.substr(0, length);
    rest.remove_prefix(length);
    return true;
  }
  std::u16string units;
  for (std::uint64_t unit = 0; units.size() < length && readBits(2, unit);) {
    units += static_cast<char16_t>(unit);
  }
  value.clear();
  appendUtf16(value, units);
  return true;
}

bool BinaryScanner::readTime(const Schema& schema, void* value) {
  std::uint64_t seconds = 0, nanoseconds = 0, machineId = 0;
  if (!readBits(8, seconds) || !readBits(4, nanoseconds) || !readBits(4, machineId)) return false;
  const Schema::SplitTime time{static_cast<std::int64_t>(seconds),
                               static_cast<std::uint32_t>(nanoseconds),
                               static_cast<std::int32_t>(machineId)};
  return (nanoseconds < ticksPerSecond && storeTime(time, schema, value)) ||
         fail("a timestamp is out of range");
}

bool BinaryScanner::readCollection(const Schema& schema, void* value) {
  std::uint64_t left = 0;
  // An entry takes at least a byte, so a wrong length allocates nothing.
  if (!readLength(left) || !has(left)) return false;
  fillCollection(schema, value, [&](void* element, void* mapped) {
    if (left == 0 || !read(*schema.element, element)) return false;
    if (mapped != nullptr && !read(*schema.mapped, mapped)) return false;
    --left;
    return true;
  });
  if (lacking > 0 && lacking <= UINT32_MAX) lacking += left - 1;
  return left == 0;
}

bool BinaryScanner::fail(std::string reason) {
  fault = std::move(reason);
  return false;
}

}  // namespace weir::detail
