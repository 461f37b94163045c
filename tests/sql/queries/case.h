#pragma once

// A case of tests/conformance/cases/flink-sql.jsonl, which has one JSON object a line.

#include <map>
#include <string>
#include <vector>

namespace weir::sql {

/// Numbers keep their digits.
struct Json {
  enum class Kind { Null, Word, String, Array, Object };

  static Json parse(const std::string& text);
  /// Null if there is no such member.
  const Json& operator[](const std::string& name) const;
  bool isTrue() const { return text == "true"; }

  Kind kind = Kind::Null;
  std::string text;
  std::vector<std::string> names;
  std::vector<Json> items;
};

/// Its members are:
/// - `name`, `area`, `sql`, and `files`, which has each file's text under its name;
/// - `error`, if Flink refuses the script;
/// - `columns`, each a name and a type, and `expected`, the rows of the final table;
/// - `append_only`, and `ordered` if the rows' order counts.
using Case = Json;

const std::vector<Case>& recordedCases();

/// How the table that a result's JSON lines leave differs from Flink's. Empty if it does not.
std::string differenceOf(const Case& recorded, const std::string& result);

}  // namespace weir::sql
