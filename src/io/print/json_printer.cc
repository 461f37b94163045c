#include "io/print/json_printer.h"

#include <algorithm>
#include <cmath>
#include <string_view>

namespace weir::detail {
namespace {

/// The length of the well-formed UTF-8 sequence of two or more bytes that starts `text`, or 0.
std::size_t sequenceLength(std::string_view text) {
  const auto inRange = [text](std::size_t i, int low, int high) {
    return i < text.size() && static_cast<unsigned char>(text[i]) >= low &&
           static_cast<unsigned char>(text[i]) <= high;
  };
  if (!inRange(0, 0xc2, 0xf4)) return 0;
  const auto lead = static_cast<unsigned char>(text[0]);
  // These bounds on the second byte rule out overlong forms, surrogates and values past U+10FFFF.
  const int low = lead == 0xe0 ? 0xa0 : (lead == 0xf0 ? 0x90 : 0x80);
  const int high = lead == 0xed ? 0x9f : (lead == 0xf4 ? 0x8f : 0xbf);
  if (!inRange(1, low, high)) return 0;
  if (lead < 0xe0) return 2;
  if (!inRange(2, 0x80, 0xbf)) return 0;
  if (lead < 0xf0) return 3;
  return inRange(3, 0x80, 0xbf) ? 4 : 0;
}

bool isPlain(unsigned char byte) {
  return byte >= ' ' && byte < 0x80 && byte != '"' && byte != '\\';
}

/// Appends the character that starts `rest`, which is not plain, and returns its length.
std::size_t appendSpecial(std::string_view rest, std::string& text) {
  constexpr std::string_view escaped = "\"\\\b\f\n\r\t";
  constexpr std::string_view letters = "\"\\bfnrt";
  constexpr std::string_view hexDigits = "0123456789abcdef";
  const auto byte = static_cast<unsigned char>(rest[0]);
  if (byte >= 0x80) {
    const std::size_t length = sequenceLength(rest);
    text += length > 0 ? rest.substr(0, length) : "\\ufffd";
    return std::max<std::size_t>(length, 1);
  }
  if (const std::size_t index = escaped.find(rest[0]); index != std::string_view::npos) {
    text += {'\\', letters[index]};
  } else {
    text += {'\\', 'u', '0', '0', hexDigits[byte / 16], hexDigits[byte % 16]};
  }
  return 1;
}

void printString(std::string_view rest, std::string& text) {
  text += '"';
  while (!rest.empty()) {
    std::size_t plain = 0;
    while (plain < rest.size() && isPlain(rest[plain])) ++plain;
    text += rest.substr(0, plain);
    rest.remove_prefix(plain);
    if (!rest.empty()) rest.remove_prefix(appendSpecial(rest, text));
  }
  text += '"';
}

bool isFinite(const void* value, std::size_t size) {
  return size == sizeof(float) ? std::isfinite(*static_cast<const float*>(value))
                               : std::isfinite(*static_cast<const double*>(value));
}

}  // namespace

JsonPrinter::JsonPrinter(const Schema& schema)
    : kind_(schema.kind),
      size_(schema.size),
      sequence_(schema.sequence),
      scalar_(scalarPrinter(schema)) {
  if (schema.element) parts_.emplace_back(*schema.element);
  for (const Schema::Field& field : schema.fields) {
    JsonPrinter& member = parts_.emplace_back(field.schema);
    member.offset_ = field.offset;
    if (parts_.size() > 1) member.prefix_ += ',';
    printString(field.name, member.prefix_);
    member.prefix_ += ':';
  }
}

void JsonPrinter::print(const void* value, std::string& text) const {
  using Kind = Schema::Kind;
  if (scalar_ != nullptr) {
    const bool quoted = kind_ == Kind::Time || (kind_ == Kind::Float && !isFinite(value, size_));
    if (quoted) text += '"';
    scalar_(value, text);
    if (quoted) text += '"';
  } else if (kind_ == Kind::String) {
    printString(*static_cast<const std::string*>(value), text);
  } else if (kind_ == Kind::Struct) {
    printStruct(value, text);
  } else if (kind_ == Kind::List) {
    printList(value, text);
  } else if (sequence_.length(value) == 0) {
    text += "null";
  } else {
    parts_.front().print(sequence_.data(value), text);
  }
}

void JsonPrinter::printStruct(const void* value, std::string& text) const {
  text += '{';
  for (const JsonPrinter& member : parts_) {
    text += member.prefix_;
    member.print(static_cast<const char*>(value) + member.offset_, text);
  }
  text += '}';
}

void JsonPrinter::printList(const void* value, std::string& text) const {
  const JsonPrinter& element = parts_.front();
  const auto* first = static_cast<const char*>(sequence_.data(value));
  text += '[';
  for (std::size_t i = 0, length = sequence_.length(value); i < length; ++i) {
    if (i > 0) text += ',';
    element.print(first + i * element.size_, text);
  }
  text += ']';
}

}  // namespace weir::detail
