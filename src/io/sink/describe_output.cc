#include "io/sink/describe_output.h"

#include "io/record_schema.h"

namespace weir::detail {
namespace {

// An integer's width and sign are left out, since they do not change its text.
std::string describeColumns(const Schema& schema) {
  using enum Schema::Kind;
  switch (schema.kind) {
    case Bool:
      return "bool";
    case Signed:
    case Unsigned:
    case Line:
      return "integer";
    case Float:
      return "float";
    case String:
      return "string";
    case Time:
      return "time";
    case LocalTime:
      return "local time";
    case Date:
      return "date";
    case TimeOfDay:
      return "time of day";
    case Decimal:
      return "decimal with " + std::to_string(schema.scale) + " places";
    case Bytes:
      return "bytes";
    case Enum:
      return "enum";
    case Set:
      return "set<" + describeColumns(*schema.element) + ">";
    case Map:
      return "map<" + describeColumns(*schema.element) + ", " + describeColumns(*schema.mapped) +
             ">";
    case Optional:
      return "optional<" + describeColumns(*schema.element) + ">";
    case List:
      return "list<" + describeColumns(*schema.element) + ">";
    case Struct:
      break;
  }
  std::string members;
  for (const Schema::Field& field : schema.fields) {
    members += (members.empty() ? "" : ", ") + field.name + ": " + describeColumns(field.schema);
  }
  return "{" + members + "}";
}

}  // namespace

std::string describeOutput(const OutputFile& file, const Schema& schema) {
  std::string text = "writes " +
                     (file.mayChangeColumns ? "rows" : describeColumns(asRecord(schema))) + " to " +
                     file.path;
  if (!file.formatName.empty()) text += " as " + file.formatName;
  const Rolling roll = file.roll.value_or(Rolling());
  if (roll.rows > 0) text += ", rolling at " + std::to_string(roll.rows) + " rows";
  if (roll.bytes > 0) text += ", rolling at " + std::to_string(roll.bytes) + " bytes";
  if (roll.atWindowMarker) text += ", rolling at window markers";
  return text;
}

}  // namespace weir::detail
