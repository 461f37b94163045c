#include "io/json/json_survey.h"

#include "core/spelling.h"
#include "io/schema_access.h"
#include "io/text/ascii.h"
#include "io/text/survey.h"

namespace weir::detail {
namespace {

/// Of a string, or of the whole part of a number.
std::string surveyedText(simdjson::dom::element value) {
  if (std::string_view text; value.get(text) == simdjson::SUCCESS) return std::string(text);
  if (std::int64_t whole = 0; value.get(whole) == simdjson::SUCCESS) return std::to_string(whole);
  const std::string number = value.is_number() ? simdjson::minify(value) : "";
  return number.find('e') == std::string::npos ? number.substr(0, number.find('.')) : "";
}

bool surveyText(const std::string& text, const JsonBinding& binding, const ValueParser& values,
                ColumnStates& states) {
  const JsonBinding& scalar = binding.parts.empty() ? binding : binding.parts.front();
  ColumnReading& reading = states[scalar.column].reading;
  if (!isOpen(reading, *scalar.schema)) return false;
  values.survey(text, *scalar.schema, reading);
  return isOpen(reading, *scalar.schema) && !isIsoDate(text);
}

bool surveyMember(JsonBinding& member, const KeyMatcher& keys, const ValueParser& values,
                  ColumnStates& states) {
  std::string joined;
  bool doubt = false;
  for (JsonPath& path : member.paths) {
    const FoundValue found = path.find(keys);
    if (!found || found.value.is_null()) return true;
    doubt |= found.likeness != Likeness::Exact;
    if (member.paths.size() == 1) return surveyJson(found.value, member, values, states) || doubt;
    joined += (joined.empty() ? "" : " ") + surveyedText(found.value);
  }
  return surveyText(joined, member, values, states) || doubt;
}

}  // namespace

bool surveyJson(simdjson::dom::element value, JsonBinding& binding, const ValueParser& values,
                ColumnStates& states) {
  const Schema& schema = *binding.schema;
  if (schema.kind == Schema::Kind::Optional)
    return surveyJson(value, binding.parts.front(), values, states);
  bool doubt = false;
  if (simdjson::dom::object object; value.get(object) == simdjson::SUCCESS) {
    if (schema.kind != Schema::Kind::Struct) return false;
    binding.keys.match(object);
    for (JsonBinding& member : binding.parts) {
      if (!member.paths.empty()) doubt |= surveyMember(member, binding.keys, values, states);
    }
  } else if (simdjson::dom::array array; value.get(array) == simdjson::SUCCESS) {
    if (!schema.element || schema.mapped) return false;
    for (const auto element : array)
      doubt |= surveyJson(element, binding.parts.front(), values, states);
  } else if (binding.parts.empty() && (value.is_string() || isTemporal(schema))) {
    doubt = surveyText(surveyedText(value), binding, values, states);
  }
  return doubt;
}

std::vector<std::string> absentMembers(const JsonBinding& binding, const ColumnStates& states) {
  std::vector<std::string> lines;
  for (const JsonBinding& part : binding.parts) {
    if (part.paths.size() != 1 || part.schema->kind != Schema::Kind::Optional ||
        !states[part.column].key.empty()) {
      for (std::string& line : absentMembers(part, states)) lines.push_back(std::move(line));
      continue;
    }
    const std::set<std::string>& others = binding.keys.columns().otherKeys;
    const std::vector<std::string> keys(others.begin(), others.end());
    const std::string& path = part.paths.front().text();
    const std::string* near = nearestName(path.substr(path.rfind('.') + 1), keys);
    lines.push_back("no row of a file has the key " + excerpt(path) + ", so its value is missing" +
                    (near ? ": did you mean " + excerpt(*near) + "?" : ""));
  }
  return lines;
}

}  // namespace weir::detail
