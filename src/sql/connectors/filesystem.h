#pragma once

// What the source and the sink of the connector `filesystem` share.

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sql/connectors/format.h"

namespace weir::sql {

/// A table of files, with its options checked.
struct FileTable {
  explicit FileTable(StoredTable own);

  /// Whether a folder's name holds the column, and no file does.
  bool isPartition(std::size_t column) const;

  StoredTable table;
  std::string path;
  /// What a folder's name has for NULL.
  std::string nullName;
  std::shared_ptr<const Format> format;
};

TableReader readFiles(const StoredTable& table);
TableWriter writeFiles(const StoredTable& table);

/// The option `path`, without "file://". Refuses any other scheme.
std::string localPathOf(const StoredTable& table);

/// At any depth, by name, and without those whose names start with a dot or an underscore.
std::vector<std::string> filesBelow(const std::string& folder);

/// A glob for the files that lie `depth` folders below `folder`, and are not hidden.
std::string visibleFilesIn(const std::string& folder, std::size_t depth = 0);

/// As Hive and Flink spell a value in a folder's name, and back.
std::string escapePartition(std::string_view text);
std::string unescapePartition(std::string_view text);

}  // namespace weir::sql
