#pragma once

// The saved form of event-time windows. docs/state-format.md describes it.

#include <cstddef>
#include <string_view>
#include <vector>

#include "weir/core/detail/keyed_tables.h"
#include "weir/window/detail/shard.h"

namespace weir::detail {

struct SavedWindows {
  KeyedTables keyed;
  WindowProgress progress;
};

/// With a table for each kind of entry that the types have.
KeyedTables emptyWindowTables(const WindowTypes& types);

/// Adds entries to such tables.
class WindowTableWriter {
 public:
  WindowTableWriter(const WindowTypes& types, std::vector<KeyedTable>& tables)
      : types_(types), tables_(tables) {}

  void add(const WindowEntry& entry);
  /// For an entry whose key is bytes already.
  void add(std::size_t group, std::string_view key, const WindowEntry& entry);

  /// Puts the groups that it has added to in an order that does not depend on the shard.
  void finish();

 private:
  WindowTypes types_;
  std::vector<KeyedTable>& tables_;
  std::vector<bool> touched_ = std::vector<bool>(keyGroupCount);
  Checkpoint keyScratch_, stateScratch_;
  std::string value_;
};

/// Several shards may do this at once, if each has its own key groups.
void writeWindowTables(WindowState& shard, std::vector<KeyedTable>& tables);
/// Has the shard adopt the entries of one key group.
void readWindowTables(WindowState& shard, const std::vector<KeyedTable>& tables, std::size_t group);

/// Reads what a job has saved, in either format, for shards with these types.
SavedWindows takeWindows(Checkpoint& checkpoint, const WindowTypes& types);

/// Reads the state of so many shards in format 1.
SavedWindows migrateWindows(Checkpoint& checkpoint, const WindowTypes& types, std::size_t shards);

}  // namespace weir::detail
