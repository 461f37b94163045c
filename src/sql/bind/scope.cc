#include "sql/bind/scope.h"

#include <algorithm>

#include "io/text/ascii.h"
#include "sql/bind/catalog.h"

namespace weir::sql {
namespace {

std::vector<std::string> tablesOf(const NamedColumns& columns) {
  std::vector<std::string> tables;
  for (const NamedColumn& column : columns) {
    if (!column.table.empty() && std::ranges::count(tables, column.table) == 0)
      tables.push_back(column.table);
  }
  return tables;
}

std::optional<ColumnId> findAmong(const NamedColumns& columns, const std::string* table,
                                  const syntax::Name& name) {
  for (const bool isExact : {true, false}) {
    const NamedColumn* found = nullptr;
    for (const NamedColumn& column : columns) {
      if (table != nullptr ? column.table != *table : column.isMerged) continue;
      if (isExact ? column.name != name.text : !equalIgnoringCase(column.name, name.text)) continue;
      if (found != nullptr && found->id != column.id) {
        const bool tablesDiffer = found->table != column.table && !column.table.empty();
        throw Mistake(name.span, "more than one column is called " + quote(name.text),
                      tablesDiffer ? "name its table, as in " + column.table + '.' + column.name
                      : isExact    ? "give them other names with AS"
                                   : "write it in its own case, as in " + column.name);
      }
      found = &column;
    }
    if (found != nullptr) return found->id;
  }
  return std::nullopt;
}

}  // namespace

ColumnIds Bound::ids() const {
  ColumnIds all(columns.size());
  std::ranges::transform(columns, all.begin(), &NamedColumn::id);
  return all;
}

std::optional<Scope::Found> Scope::find(std::span<const syntax::Name> path) const {
  const auto underTable = [&](std::size_t place) -> std::optional<Found> {
    if (place + 1 >= path.size()) return std::nullopt;
    const std::vector<std::string> tables = tablesOf(columns);
    const auto table = findName(tables, path[place].text);
    const auto column = table ? findAmong(columns, &tables[*table], path[place + 1]) : std::nullopt;
    return column ? std::optional(Found{*column, place + 2}) : std::nullopt;
  };
  if (const auto found = underTable(0)) return found;
  if (const auto column = findAmong(columns, nullptr, path[0])) return Found{*column, 1};
  // A database and a catalog may stand before the table.
  for (const std::size_t place : {1, 2}) {
    if (const auto found = underTable(place)) return found;
  }
  return outer != nullptr ? outer->find(path) : std::nullopt;
}

Mistake Scope::missing(std::span<const syntax::Name> path) const {
  NamedColumns all;
  for (const Scope* scope = this; scope != nullptr; scope = scope->outer)
    all.insert(all.end(), scope->columns.begin(), scope->columns.end());
  const std::vector<std::string> tables = tablesOf(all);
  const auto table = path.size() > 1 ? findName(tables, path[0].text) : std::nullopt;
  const syntax::Name& name = path[table ? 1 : 0];
  std::vector<std::string> names = path.size() > 1 && !table ? tables : std::vector<std::string>();
  for (const NamedColumn& column : all) {
    if (!table || column.table == tables[*table]) names.push_back(column.name);
  }
  std::string fix = didYouMean(name.text, names);
  if (fix.empty() && name.span.text().starts_with('"')) fix = "a string stands in single quotes";
  constexpr std::size_t listedMax = 20;
  if (fix.empty() && !names.empty() && names.size() <= listedMax)
    fix = "there are " + listOf(names, "and");
  return {name.span,
          (table             ? quote(tables[*table]) + " has no column "
           : path.size() > 1 ? "there is no table or column "
                             : "there is no column ") +
              quote(name.text),
          fix};
}

NamedColumns Scope::star(const syntax::Name* table) const {
  const std::vector<std::string> tables = tablesOf(columns);
  const auto found = table != nullptr ? findName(tables, table->text) : std::nullopt;
  if (table != nullptr && !found) return {};
  NamedColumns all = columns;
  std::erase_if(all, [&](const NamedColumn& column) {
    return found ? column.table != tables[*found] : column.isMerged;
  });
  return all;
}

}  // namespace weir::sql
