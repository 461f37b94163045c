#include "io/print/json_printer.h"

#include <cmath>
#include <string_view>

#include "io/schema_access.h"
#include "io/text/utf8.h"
#include "weir/core/error.h"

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
    const std::size_t length = firstCharacter(rest).size;
    text += length > 0 ? rest.substr(0, length) : "\\ufffd";
    return length > 0 ? length : 1;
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

JsonPrinter::JsonPrinter(const Schema& schema, const DeclaredJson& form)
    : schema_(schema), form_(form), scalar_(scalarPrinter(schema)) {
  if (schema.element) parts_.emplace_back(*schema.element, form);
  if (schema.mapped) parts_.emplace_back(*schema.mapped, form);
  for (const Schema::Field& field : schema.fields) {
    JsonPrinter& member = parts_.emplace_back(field.schema, form);
    member.offset_ = field.offset;
    printString(field.name, member.prefix_);
    member.prefix_ += ':';
  }
}

void JsonPrinter::print(const void* value, std::string& text) const {
  using Kind = Schema::Kind;
  const Kind kind = schema_.kind;
  if (scalar_ != nullptr) {
    const bool quoted =
        isTemporal(schema_) || (kind == Kind::Float && !isFinite(value, schema_.size));
    if (quoted) text += '"';
    scalar_(schema_, value, text);
    if (quoted) text += '"';
  } else if (kind == Kind::String) {
    printString(*static_cast<const std::string*>(value), text);
  } else if (isScalar(schema_)) {
    std::string word;
    appendWord(schema_, value, word);
    printString(word, text);
  } else if (kind == Kind::Struct) {
    printStruct(value, text);
  } else if (schema_.isCollection()) {
    printCollection(value, text);
  } else if (const void* content = presentIn(schema_.sequence, value)) {
    parts_.front().print(content, text);
  } else {
    text += "null";
  }
}

bool JsonPrinter::isMissing(const void* value) const {
  return schema_.kind == Schema::Kind::Optional && schema_.sequence.length(value) == 0;
}

void JsonPrinter::printStruct(const void* value, std::string& text) const {
  text += '{';
  for (const JsonPrinter& member : parts_) {
    const void* own = static_cast<const char*>(value) + member.offset_;
    if (form_.omitsMissingMembers && member.isMissing(own)) continue;
    member.print(own, text += member.prefix_);
    text += ',';
  }
  if (text.back() == ',') text.pop_back();
  text += '}';
}

void JsonPrinter::printCollection(const void* value, std::string& text) const {
  const bool object = isObjectMap(schema_);
  text += object ? '{' : '[';
  const std::size_t start = text.size();
  forEachEntry(schema_, value, [&](const void* element, const void* mapped) {
    const std::size_t before = text.size();
    if (before > start) text += ',';
    if (mapped == nullptr) return parts_.front().print(element, text);
    if (object) {
      if (!parts_.front().printKey(element, text)) return text.resize(before);
    } else {
      parts_.front().print(element, text += '[');
    }
    parts_.back().print(mapped, text += object ? ':' : ',');
    if (!object) text += ']';
  });
  text += object ? '}' : ']';
}

/// False if the entry is to be left out.
bool JsonPrinter::printKey(const void* value, std::string& text) const {
  if (isMissing(value)) {
    if (form_.missingKey == DeclaredJson::MissingKey::Fail)
      throw DataError("a map has a null key, which JSON cannot hold: set json.map-null-key.mode");
    printString(form_.missingKeyText, text);
    return form_.missingKey == DeclaredJson::MissingKey::Spell;
  }
  const std::size_t start = text.size();
  print(value, text);
  if (text[start] != '"') text.insert(start, 1, '"') += '"';
  return true;
}

}  // namespace weir::detail
