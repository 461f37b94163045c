#include "sql/functions/json/json_text.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "io/print/calendar_printer.h"
#include "io/text/base64.h"
#include "sql/eval/decimal.h"
#include "sql/eval/value_text.h"
#include "sql/functions/functions.h"
#include "weir/core/decimal.h"

namespace weir::sql {
namespace {

/// Flink writes the digits of a DOUBLE as Java does a BigDecimal, which has an exponent only if it
/// is below 0.000001 or would need more zeros before its point.
void appendJsonReal(double real, std::string& json) {
  std::string text = textOf(Value::ofReal(real), Type::Double);
  if (!std::isfinite(real)) return appendJsonString(text, json);
  if (const std::size_t mark = text.find('E'); mark != std::string::npos) {
    const int exponent = std::stoi(text.substr(mark + 1));
    const int scale = static_cast<int>(mark - text.find('.')) - 1 - exponent;
    if (Int128 digits = 0;
        scale >= 0 && exponent >= -6 && readDecimal(text, scale, digits) == Fault::None)
      return detail::appendDecimal(json, digits, scale);
    if (exponent > 0) text.insert(mark + 1, "+");
  }
  json += text;
}

/// Of a ROW or a MAP, in the order of the names.
void appendMembers(const Value::Items& items, const Type& type, std::string& json) {
  std::vector<std::pair<std::string, std::size_t>> members;
  const bool isRow = type.is(Type::Row);
  for (std::size_t i = isRow ? 0 : 1; i < items.size(); i += isRow ? 1 : 2)
    members.emplace_back(isRow ? type.names[i] : textOf(items[i - 1], type.parts[0]), i);
  std::ranges::sort(members);
  json += '{';
  for (const auto& [name, index] : members) {
    if (index != members.front().second) json += ',';
    appendJsonString(name, json);
    appendJson(items[index], type.partAt(index), json += ':');
  }
  json += '}';
}

}  // namespace

void appendJsonString(std::string_view text, std::string& json) {
  constexpr std::string_view special = "\"\\\b\f\n\r\t", letters = "\"\\bfnrt";
  json += '"';
  for (const char c : text) {
    if (static_cast<unsigned char>(c) >= ' ' && c != '"' && c != '\\') {
      json += c;
    } else if (const std::size_t index = special.find(c); index != std::string_view::npos) {
      (json += '\\') += letters[index];
    } else {
      (json += c < 16 ? "\\u000" : "\\u001") += "0123456789ABCDEF"[c & 15];
    }
  }
  json += '"';
}

void appendJson(const Value& value, const Type& type, std::string& json) {
  if (value.isNull()) {
    json += "null";
  } else if (type.isString()) {
    appendJsonString(value.text(), json);
  } else if (type.is(Type::Boolean)) {
    json += value.boolean() ? "true" : "false";
  } else if (type.isFloating()) {
    appendJsonReal(type.is(Type::Float) ? value.single() : value.real(), json);
  } else if (type.isNumber()) {
    appendText(value, type, {}, json);
  } else if (type.isBytes()) {
    appendBase64(value.text(), json += '"');
    json += '"';
  } else if (type.isTimestamp()) {
    const Moment moment = value.moment();
    detail::appendDateAndTime({moment.seconds, moment.nanoseconds}, 'T', 1, json += '"');
    json += type.is(Type::TimestampLtz) ? "Z\"" : "\"";
  } else if (type.is(Type::Array)) {
    json += '[';
    for (const Value& item : value.items()) {
      if (&item != value.items().data()) json += ',';
      appendJson(item, type.parts[0], json);
    }
    json += ']';
  } else if (type.isNested()) {
    appendMembers(value.items(), type, json);
  } else {
    appendJsonString(textOf(value, type), json);
  }
}

}  // namespace weir::sql
