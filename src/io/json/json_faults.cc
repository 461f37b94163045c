#include "io/json/json_faults.h"

#include <new>

#include "io/text/ascii.h"

namespace weir::detail {
namespace {

constexpr const char* allowMissing = "make its type optional to allow it";

const char* likelySlip(std::string_view record) {
  if (record.starts_with("//") || record.starts_with('#')) return "JSON has no comments";
  if (record.ends_with(",}") || record.ends_with(", }") || record.ends_with("},")) {
    return "a comma has nothing after it";
  }
  return "each row must be one whole object, with keys and text in double quotes";
}

std::string keysOf(simdjson::dom::object object) {
  constexpr std::size_t bytesMax = 200;
  std::string keys;
  for (const auto field : object) {
    if (keys.size() > bytesMax) return keys + ", ...";
    keys += (keys.empty() ? "the keys " : ", ") + excerpt(field.key);
  }
  return keys.empty() ? "no keys" : keys;
}

std::string adviceOn(simdjson::dom::object object) {
  for (const auto [key, value] : object) {
    if (value.is_array() && value.at(0).is_object())
      return "if the rows are in " + excerpt(key) + ", name that in the option rows";
  }
  return std::string("give its path in the option columns, or ") + allowMissing;
}

}  // namespace

std::string syntaxReason(simdjson::error_code error, std::string_view record) {
  const std::string start = "is not valid JSON";
  switch (error) {
    case simdjson::MEMALLOC:
      throw std::bad_alloc();
    case simdjson::DEPTH_ERROR:
      return "is nested too deeply: the limit is " +
             std::to_string(simdjson::DEFAULT_MAX_DEPTH - 1) + " levels";
    case simdjson::UTF8_ERROR:
      return "is not UTF-8: set the option encoding";
    case simdjson::UNCLOSED_STRING:
      return start + ": a string is not closed";
    case simdjson::UNESCAPED_CHARS:
      return start + ": a string holds a tab or another control character that is not escaped";
    case simdjson::STRING_ERROR:
      return start + ": a string holds a bad escape";
    case simdjson::NUMBER_ERROR:
      return start + ": a number is malformed";
    default:
      return start + ": " + likelySlip(record);
  }
}

Problem nullProblem() { return {std::string("is a missing value: ") + allowMissing}; }

Problem absenceOf(const FoundValue& found, simdjson::dom::object object) {
  if (found.rival) return {"is missing: " + otherKey(found)};
  return {"is missing from an object with " + keysOf(object) + ": " + adviceOn(object)};
}

std::string otherKey(const FoundValue& found) {
  return excerpt(found.rival) + " is not the key that it has elsewhere in the file";
}

Problem contestOf(const FoundValue& found) {
  if (!found.rival) return {"is given by more than one key"};
  return {
      "was read from a key of another spelling in the rows before: if that one differs, give "
      "it a member of its own"};
}

}  // namespace weir::detail
