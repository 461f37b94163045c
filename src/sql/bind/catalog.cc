#include "sql/bind/catalog.h"

#include <algorithm>

#include "io/text/ascii.h"

namespace weir::sql {
namespace {

template <class Map>
std::vector<std::string> keysOf(const Map& map) {
  std::vector<std::string> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) keys.push_back(entry.first);
  return keys;
}

std::span<const syntax::Name> qualifiersOf(const syntax::Path& path) {
  return std::span(path).first(path.size() - 1);
}

void checkCatalog(const syntax::Name& catalog) {
  if (!equalIgnoringCase(catalog.text, Catalog::name))
    throw Mistake(catalog.span, "there is no catalog " + quote(catalog.text),
                  "the only one is default_catalog");
}

}  // namespace

std::optional<std::size_t> findName(std::span<const std::string> names, std::string_view wanted) {
  if (const auto exact = std::ranges::find(names, wanted); exact != names.end())
    return exact - names.begin();
  const auto isAlike = [&](const std::string& name) { return equalIgnoringCase(name, wanted); };
  if (std::ranges::count_if(names, isAlike) != 1) return std::nullopt;
  return std::ranges::find_if(names, isAlike) - names.begin();
}

std::vector<std::string> Catalog::databases() const { return keysOf(databases_); }

const std::map<std::string, EntryPtr>& Catalog::entriesOf(const syntax::Path& database) const {
  return databases_.at(databaseAt(database, current_));
}

std::string Catalog::databaseAt(std::span<const syntax::Name> path,
                                const std::string& otherwise) const {
  if (path.empty()) return databases_.contains(otherwise) ? otherwise : current_;
  if (path.size() > 2) throw Mistake(path[0].span, "a name has a catalog and a database at most");
  if (path.size() == 2) checkCatalog(path[0]);
  const std::vector<std::string> names = databases();
  if (const auto found = findName(names, path.back().text)) return names[*found];
  const std::string fix = didYouMean(path.back().text, names);
  throw Mistake(path.back().span, "there is no database " + quote(path.back().text),
                fix.empty() ? "the name of a file stands in single quotes" : fix);
}

EntryPtr Catalog::find(const syntax::Path& path, const std::string& database,
                       std::vector<std::string> others) const {
  const auto& entries = databases_.at(databaseAt(qualifiersOf(path), database));
  const std::vector<std::string> names = keysOf(entries);
  const syntax::Name& wanted = path.back();
  if (const auto found = findName(names, wanted.text)) return entries.at(names[*found]);
  others.insert(others.end(), names.begin(), names.end());
  const std::string fix = didYouMean(wanted.text, others);
  throw Mistake(
      wanted.span, "there is no table " + quote(wanted.text),
      fix.empty() ? "declare it with CREATE TABLE, or name a file in single quotes" : fix);
}

bool Catalog::add(const syntax::Path& path, CatalogEntry entry, bool ifNotExists, bool replaces) {
  EntryPtr& place = databases_.at(databaseAt(qualifiersOf(path), current_))[path.back().text];
  if (place && ifNotExists) return false;
  if (place && !replaces) {
    throw Mistake(path.back().span, quote(path.back().text) + " exists already",
                  "write CREATE OR REPLACE, or DROP it first");
  }
  entry.database = current_;
  place = std::make_shared<const CatalogEntry>(std::move(entry));
  return true;
}

void Catalog::apply(const syntax::CreateDatabase& statement) {
  if (statement.path.size() > 1) checkCatalog(statement.path[0]);
  const syntax::Name& database = statement.path.back();
  if (!databases_.try_emplace(database.text).second && !statement.ifNotExists)
    throw Mistake(database.span, "the database " + quote(database.text) + " exists already");
}

void Catalog::apply(const syntax::Drop& statement) {
  const syntax::Name& dropped = statement.path.back();
  if (statement.kind == syntax::Drop::Kind::Database) {
    if (statement.ifExists && !findName(databases(), dropped.text)) return;
    const std::string database = databaseAt(statement.path, current_);
    if (database == current_ || !databases_.at(database).empty())
      throw Mistake(dropped.span, "only a database that is empty and not in use can be dropped");
    databases_.erase(database);
    return;
  }
  auto& entries = databases_.at(databaseAt(qualifiersOf(statement.path), current_));
  if (statement.ifExists && !findName(keysOf(entries), dropped.text)) return;
  const EntryPtr entry = find(statement.path, current_);
  if (entry->view.has_value() != (statement.kind == syntax::Drop::Kind::View)) {
    throw Mistake(dropped.span, quote(dropped.text) + (entry->view ? " is a view" : " is a table"),
                  entry->view ? "write DROP VIEW" : "write DROP TABLE");
  }
  std::erase_if(entries, [&](const auto& each) { return each.second == entry; });
}

void Catalog::apply(const syntax::Use& statement) {
  if (statement.isCatalog) return checkCatalog(statement.path[0]);
  current_ = databaseAt(statement.path, current_);
}

syntax::CreateTable inherit(syntax::CreateTable table, const syntax::CreateTable& model) {
  const auto strategyFor = [&](std::string_view feature) {
    std::string strategy = feature == "OPTIONS" ? "OVERWRITING" : "INCLUDING";
    for (const std::string_view scope : {std::string_view("ALL"), feature}) {
      for (const syntax::LikeRule& rule : table.likeRules) {
        if (rule.feature == scope) strategy = rule.strategy;
      }
    }
    return strategy;
  };
  // Whether the model's counts, where the table has its own or not.
  const auto takes = [&](const std::string& feature, bool hasOwn, const std::string& what) {
    const std::string strategy = strategyFor(feature);
    if (hasOwn && strategy == "INCLUDING") {
      throw Mistake(table.like.back().span, "both tables have " + what,
                    "write (EXCLUDING " + feature + ") after this");
    }
    return !hasOwn && strategy != "EXCLUDING";
  };
  std::vector<syntax::ColumnDefinition> columns;
  for (const syntax::ColumnDefinition& column : model.columns) {
    const bool hasOwn = std::ranges::any_of(
        table.columns, [&](const auto& own) { return own.name.text == column.name.text; });
    const char* const feature = column.computed   ? "GENERATED"
                                : column.metadata ? "METADATA"
                                                  : nullptr;
    if (feature == nullptr || takes(feature, hasOwn, "the column " + quote(column.name.text)))
      columns.push_back(column);
  }
  table.columns.insert(table.columns.begin(), columns.begin(), columns.end());
  for (const Option& option : model.options) {
    const bool hasOwn = std::ranges::count(table.options, option.key, &Option::key) > 0;
    if (takes("OPTIONS", hasOwn, "the option " + quote(option.key)))
      table.options.push_back(option);
  }
  if (model.watermark && takes("WATERMARKS", table.watermark.has_value(), "a watermark"))
    table.watermark = model.watermark;
  if (!model.primaryKey.empty() && takes("CONSTRAINTS", !table.primaryKey.empty(), "a primary key"))
    table.primaryKey = model.primaryKey;
  if (table.partitionedBy.empty() && strategyFor("PARTITIONS") != "EXCLUDING")
    table.partitionedBy = model.partitionedBy;
  return table;
}

}  // namespace weir::sql
