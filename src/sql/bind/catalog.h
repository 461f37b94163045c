#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sql/plan/relation.h"
#include "sql/syntax/tree.h"

namespace weir::sql {

/// The place of the name that is the same as `wanted`, or else of the only one that differs from it
/// in case alone.
std::optional<std::size_t> findName(std::span<const std::string> names, std::string_view wanted);

/// A table or a view.
struct CatalogEntry {
  /// Exactly one of these three is set. A table has what it took over with LIKE.
  std::optional<syntax::CreateTable> table;
  std::optional<syntax::NamedQuery> view;
  std::shared_ptr<const TableSource> stream;

  /// The current one when it was made, in which a view's names are looked up.
  std::string database;
  /// The statement that made it.
  Span span;
};
using EntryPtr = std::shared_ptr<const CatalogEntry>;

/// The databases of a session, with their tables and views. The functions throw `Mistake`.
class Catalog {
 public:
  static constexpr const char* name = "default_catalog";

  const std::string& current() const { return current_; }
  std::vector<std::string> databases() const;
  /// By name. An empty path is the current database.
  const std::map<std::string, EntryPtr>& entriesOf(const syntax::Path& database) const;

  /// `database` is for a path that names none. `others` are more names to suggest.
  EntryPtr find(const syntax::Path& path, const std::string& database,
                std::vector<std::string> others = {}) const;

  /// Returns false if it was there already, and `ifNotExists`.
  bool add(const syntax::Path& path, CatalogEntry entry, bool ifNotExists, bool replaces);
  void apply(const syntax::CreateDatabase& statement);
  void apply(const syntax::Drop& statement);
  void apply(const syntax::Use& statement);

 private:
  /// Of a path that ends with a database, or is empty.
  std::string databaseAt(std::span<const syntax::Name> path, const std::string& otherwise) const;

  std::string current_ = "default_database";
  std::map<std::string, std::map<std::string, EntryPtr>> databases_{{current_, {}}};
};

/// The table with what its LIKE clause takes over from `model`.
syntax::CreateTable inherit(syntax::CreateTable table, const syntax::CreateTable& model);

}  // namespace weir::sql
