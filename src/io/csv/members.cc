#include "io/csv/members.h"

#include <algorithm>

#include "io/text/ascii.h"
#include "weir/core/error.h"

namespace weir::csv_text {
namespace {

using Kind = Schema::Kind;

void flatten(const Schema& schema, const std::string& path, std::size_t offset, Members& members) {
  if (schema.kind == Kind::Struct) {
    for (const Schema::Field& field : schema.fields) {
      flatten(field.schema, path.empty() ? field.name : path + "." + field.name,
              offset + field.offset, members);
    }
  } else if (schema.kind == Kind::Line) {
    members.lineOffsets.push_back(offset);
  } else {
    const std::string name = path.empty() ? "value" : path;
    members.values.push_back({name, offset, schema, {name}});
  }
}

void checkFitsOneField(const Member& member, bool declared) {
  const Kind kind = member.scalar().kind;
  if (kind != Kind::Line && kind != Kind::Optional && (declared || kind != Kind::Struct)) return;
  throw UsageError("the member " + excerpt(member.name) +
                   " cannot be read from CSV: a column holds a single value or a collection, "
                   "so make the members of an optional struct optional instead");
}

void applyMapping(const std::string& name, const ColumnNames& columns, Members& members) {
  const auto member = std::ranges::find(members.values, name, &Member::name);
  if (member == members.values.end()) {
    std::string known;
    for (const Member& each : members.values) known += (known.empty() ? "" : ", ") + each.name;
    throw UsageError("the option columns names the member " + excerpt(name) +
                     ", but the members read from columns are: " + known);
  }
  if (columns.names.empty()) {
    throw UsageError("the option columns gives the member " + excerpt(name) + " no column");
  }
  if (columns.names.size() > 1 && member->scalar().isCollection()) {
    throw UsageError("the member " + excerpt(name) + " is a collection, so it has one column");
  }
  member->columns = columns.names;
  member->mapped = true;
}

}  // namespace

std::vector<std::string> Members::names() const {
  std::vector<std::string> all(values.size());
  std::ranges::transform(values, all.begin(), &Member::name);
  return all;
}

Members membersOf(const Schema& schema, const ColumnMap& columns, bool declared) {
  Members members{.tupleBytes = schema.size};
  flatten(schema, "", 0, members);
  for (const Member& member : members.values) checkFitsOneField(member, declared);
  // Rows that are laid out at run time take room even if they are only counted.
  if (members.values.empty() && (schema.size <= 1 || !members.lineOffsets.empty()))
    throw UsageError("the type has no member to read from a CSV column");
  for (const auto& [name, names] : columns) applyMapping(name, names, members);
  members.anonymous = !declared && !members.values.empty() && columns.empty() &&
                      (schema.kind != Kind::Struct || schema.fields.front().name == "1");
  return members;
}

std::vector<std::vector<std::size_t>> numberedColumns(const Members& members) {
  std::vector<std::vector<std::size_t>> all;
  for (const Member& member : members.values) {
    std::vector<std::size_t> columns;
    if (member.mapped) {
      for (const std::string& name : member.columns) columns.push_back(std::stoul(name) - 1);
    } else {
      columns.push_back(all.size());
    }
    all.push_back(std::move(columns));
  }
  return all;
}

}  // namespace weir::csv_text
