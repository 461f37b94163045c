#include "sql/queries/case.h"

#include <simdjson.h>

#include <algorithm>
#include <cmath>

#include "sql/queries/script.h"

namespace weir::sql {
namespace {

Json jsonOf(simdjson::ondemand::value value) {
  using enum simdjson::ondemand::json_type;
  const simdjson::ondemand::json_type type = value.type();
  if (type == null) return {};
  if (type == string) return {Json::Kind::String, std::string(value.get_string().value())};
  Json json{type == array    ? Json::Kind::Array
            : type == object ? Json::Kind::Object
                             : Json::Kind::Word};
  if (type == array) {
    for (auto item : value.get_array()) json.items.push_back(jsonOf(item.value()));
  } else if (type == object) {
    for (auto member : value.get_object()) {
      json.names.emplace_back(member.unescaped_key().value());
      json.items.push_back(jsonOf(member.value().value()));
    }
  } else {
    json.text = value.raw_json_token();
  }
  return json;
}

/// The types between a type's angle brackets. Those of a row's fields lose their names.
std::vector<std::string> partsOf(const std::string& type) {
  std::vector<std::string> parts(1);
  int depth = 0;
  for (const char c : type.substr(0, type.rfind('>')).substr(type.find('<') + 1)) {
    depth += int{c == '<' || c == '('} - int{c == '>' || c == ')'};
    if (depth == 0 && c == ',') {
      parts.emplace_back();
    } else if (depth == 0 && c == '`') {
      parts.back().clear();
    } else if (c != ' ' || !parts.back().empty()) {
      parts.back() += c;
    }
  }
  return parts;
}

/// A decimal or a time, without what may differ between two spellings of it.
std::string plain(std::string text) {
  std::ranges::replace(text, 'T', ' ');
  if (text.ends_with('Z')) text.pop_back();
  if (text.find('.') == std::string::npos) return text;
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

bool isSame(const std::string& type, const Json& wanted, const Json& given) {
  using enum Json::Kind;
  const std::string kind = type.substr(0, type.find_first_of(" (<"));
  if (wanted.kind == Null || given.kind == Null) return wanted.kind == given.kind;
  if (kind == "DECIMAL" || kind.starts_with("TIME")) return plain(wanted.text) == plain(given.text);
  if (wanted.kind != given.kind || wanted.items.size() != given.items.size()) return false;
  if (wanted.kind == Word && (kind == "DOUBLE" || kind == "FLOAT")) {
    const long double a = std::stold(wanted.text);
    const long double b = std::stold(given.text);
    return std::abs(a - b) <= std::max(1e-12L, std::abs(a) * (kind == "FLOAT" ? 1e-6L : 1e-9L));
  }
  if (kind == "ROW" && wanted.names != given.names) return false;
  for (std::size_t i = 0; i < wanted.items.size(); ++i) {
    const auto parts = partsOf(type);
    const Json& other = kind == "MAP" ? given[wanted.names[i]] : given.items[i];
    if (!isSame(kind == "ROW" ? parts[i] : parts.back(), wanted.items[i], other)) return false;
  }
  return wanted.text == given.text;
}

}  // namespace

Json Json::parse(const std::string& text) {
  static simdjson::ondemand::parser parser;
  const simdjson::padded_string padded(text);
  simdjson::ondemand::document document = parser.iterate(padded);
  return jsonOf(document.get_value());
}

const Json& Json::operator[](const std::string& name) const {
  static const Json none;
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? none : items[static_cast<std::size_t>(found - names.begin())];
}

const std::vector<Case>& recordedCases() {
  static const std::vector<Case> cases = [] {
    std::vector<Case> all;
    for (const std::string& line :
         linesOf(textOf(WEIR_SOURCE "/tests/conformance/cases/flink-sql.jsonl")))
      all.push_back(Json::parse(line));
    return all;
  }();
  return cases;
}

std::string differenceOf(const Case& recorded, const std::string& result) {
  const std::vector<Json>& columns = recorded["columns"].items;
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const Json& column : columns) names.push_back(column.items[0].text);
  // Each returns whether the rows had one like it.
  const auto take = [&](std::vector<Json>& rows, const Json& row, bool onlyFirst) {
    const auto found = std::ranges::find_if(rows, [&](const Json& other) {
      for (std::size_t i = 0; i < columns.size(); ++i) {
        if (!isSame(columns[i].items[1].text, other.items[i], row.items[i])) return false;
      }
      return true;
    });
    if (found == rows.end() || (onlyFirst && found != rows.begin())) return false;
    rows.erase(found);
    return true;
  };

  std::vector<Json> table;
  for (const std::string& line : linesOf(result)) {
    Json row = Json::parse(line);
    bool retracts = false;
    if (row.names.front() == "op" && !recorded["append_only"].isTrue()) {
      retracts = row.items.front().text.starts_with('-');
      row.names.erase(row.names.begin());
      row.items.erase(row.items.begin());
    }
    if (row.names != names) return "other columns in " + line;
    row.text = line;
    if (!retracts) table.push_back(row);
    if (retracts && !take(table, row, false)) return "no row to retract for " + line;
  }
  std::vector<Json> missing = recorded["expected"].items;
  for (const Json& row : table) {
    if (!take(missing, row, recorded["ordered"].isTrue())) return "unexpected: " + row.text;
  }
  return missing.empty() ? "" : std::to_string(missing.size()) + " rows are missing";
}

}  // namespace weir::sql
