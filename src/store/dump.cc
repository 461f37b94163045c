#include "store/dump.h"

#include <algorithm>

#include "core/variables.h"
#include "store/value_json.h"
#include "weir/core/detail/keyed_tables.h"

namespace weir::detail {
namespace {

using DumpLine = std::function<void(std::string_view)>;

/// The type of the part in which tuples wait for their turn.
constexpr std::string_view waitingStreams =
    "list<{name: string, hasTuples: bool, waiting: string}>";

std::string startOfLine(std::string_view member, std::string_view text) {
  std::string json = "{\"" + std::string(member) + "\":";
  appendJsonText(json, text);
  return json;
}

void dumpValue(std::string json, ValueReader& in, const DumpLine& line) {
  appendJson(json += ",\"value\":", in, in.type());
  line(json += '}');
}

void appendBare(std::string& json, std::string_view bytes, const TypeTree& type) {
  ValueReader in(bytes);
  appendJson(json, in, type.root());
  checkLoaded(in.atEnd());
}

void dumpTables(const KeyedTables& saved, const DumpLine& line) {
  const TypeTree keyType(saved.keyType);
  for (const KeyedTable& table : saved.tables) {
    const TypeTree valueType(table.type);
    const std::string start = startOfLine("name", table.name);
    for (std::size_t group = 0; group < table.groups.size(); ++group) {
      table.forEach(group, [&](std::string_view key, std::string_view value) {
        std::string json = start;
        appendBare(json += ",\"key\":", key, keyType);
        appendBare(json += ",\"value\":", value, valueType);
        line(json += '}');
      });
    }
  }
}

void dumpWaiting(ValueReader& in, const DumpLine& line) {
  for (std::size_t left = in.count(); left > 0; --left) {
    const std::string start = startOfLine("waiting", in.text());
    const bool hasTuples = in.flag();
    ValueReader values(in.text());
    while (hasTuples && !values.atEnd()) dumpValue(start, values, line);
  }
}

/// The part that holds SPL's variables, or 0. Each handler before them has one clause.
std::size_t partOfVariables(std::string_view description) {
  const std::string_view clause = variablesClause(description);
  if (clause.empty()) return 0;
  const std::string_view before = description.substr(0, clause.data() - description.data());
  return std::ranges::count(before, ';') + (before.starts_with("a watermark; ") ? 0 : 1);
}

void dumpPart(const OperatorState& state, std::size_t index, const DumpLine& line) {
  const std::string& bytes = state.parts[index];
  if (bytes.empty()) return;
  ValueReader in(bytes);
  const std::string& first = in.type().text;
  if (first == describeSaved<KeyedTables>())
    return dumpTables(Checkpoint(bytes).take<KeyedTables>(), line);
  if (first == waitingStreams) return dumpWaiting(in, line);
  in.seek(0);
  if (index == partOfVariables(state.description)) {
    for (const TypeNode& variable : variablesIn(variablesClause(state.description)).parts)
      dumpValue(startOfLine("name", variable.name), in, line);
  }
  while (!in.atEnd()) dumpValue("{\"part\":" + std::to_string(index), in, line);
}

}  // namespace

void dumpOperator(const OperatorState& state, const DumpLine& line) {
  // The first part is the engine's record.
  for (std::size_t index = 1; index < state.parts.size(); ++index) dumpPart(state, index, line);
}

}  // namespace weir::detail
