#include "io/print/json_printer.h"

#include <cmath>
#include <string_view>

#include "io/text/utf8.h"

namespace weir::detail {
namespace {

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
    const std::size_t length = utf8SequenceLength(rest);
    const bool whole = length > 0 && length <= rest.size();
    text += whole ? rest.substr(0, length) : "\\ufffd";
    return whole ? length : 1;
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
