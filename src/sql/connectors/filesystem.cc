#include "sql/connectors/filesystem.h"

#include <algorithm>
#include <filesystem>

#include "io/text/hex.h"
#include "sql/connectors/kinds.h"

namespace weir::sql {

FileTable::FileTable(StoredTable own) : table(std::move(own)), path(localPathOf(table)) {
  nullName = TableOptions(table).text("partition.default-name", "__DEFAULT_PARTITION__");
  std::vector<StoredColumn> held;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const StoredColumn& column = table.columns[i];
    if (isPartition(i) && (column.metadata || column.type.isNested() || column.type.isBytes()))
      throw Mistake(column.span, "a folder's name cannot hold the column " + quote(column.name));
    if (!column.metadata && !isPartition(i)) held.push_back(column);
  }
  format = formatOf(table, "format", std::move(held), false);
}

bool FileTable::isPartition(std::size_t column) const {
  return std::ranges::count(table.partitionedBy, column) > 0;
}

std::string localPathOf(const StoredTable& table) {
  const TableOptions options(table);
  std::string_view path = options.required("path");
  if (!consume(path, "file://")) consume(path, "file:");
  if (path.empty()) throw options.refusal("path", "is empty");
  // A URL may hold a password, so only its scheme is shown.
  if (const std::size_t end = path.find("://"); end < path.find('/')) {
    throw Mistake(options.find("path")->span,
                  "Weir has no file system " + quote(path.substr(0, end)),
                  "give a path on this machine");
  }
  return std::string(path);
}

std::vector<std::string> filesBelow(const std::string& folder) {
  namespace fs = std::filesystem;
  std::vector<std::string> paths;
  std::error_code error;
  fs::recursive_directory_iterator next(folder, fs::directory_options::follow_directory_symlink,
                                        error);
  for (; !error && next != fs::end(next); next.increment(error)) {
    const char first = next->path().filename().native().front();
    if (first == '.' || first == '_') {
      next.disable_recursion_pending();
    } else if (std::error_code ignored; !next->is_directory(ignored)) {
      paths.push_back(next->path());
    }
  }
  if (error) throw IoError("cannot list " + folder + ": " + error.message());
  std::ranges::sort(paths);
  return paths;
}

std::string visibleFilesIn(const std::string& folder, std::size_t depth) {
  std::string pattern;
  for (const char c : folder)
    pattern += c == '*' || c == '?' || c == '[' ? std::string{'[', c, ']'} : std::string{c};
  if (pattern.ends_with('/')) pattern.pop_back();
  for (std::size_t i = 0; i <= depth; ++i) pattern += "/[!._]*";
  return pattern;
}

std::string escapePartition(std::string_view text) {
  constexpr std::string_view special = "\"#%'*/:=?\\\x7F{}[]^", digits = "0123456789ABCDEF";
  std::string name;
  for (const char c : text) {
    const bool plain =
        static_cast<unsigned char>(c) >= ' ' && special.find(c) == std::string_view::npos;
    name += plain ? std::string{c} : std::string{'%', digits[c >> 4], digits[c & 15]};
  }
  return name;
}

std::string unescapePartition(std::string_view text) {
  std::string value, byte;
  while (!text.empty()) {
    const bool escaped = text.size() >= 3 && text[0] == '%' && parseHex(text.substr(1, 2), byte);
    value += escaped ? byte.front() : text.front();
    text.remove_prefix(escaped ? 3 : 1);
  }
  return value;
}

const ConnectorKind filesystemConnector{
    "filesystem",
    "path format source.monitor-interval source.path.regex-pattern partition.default-name "
    "sink.rolling-policy.file-size sink.rolling-policy.rollover-interval "
    "sink.rolling-policy.check-interval sink.rolling-policy.inactivity-interval "
    "sink.shuffle-by-partition.enable auto-compaction compaction.file-size compaction.parallelism "
    "sink.partition-commit.trigger sink.partition-commit.delay sink.partition-commit.policy.kind "
    "sink.partition-commit.watermark-time-zone sink.partition-commit.success-file.name "
    "partition.time-extractor.kind partition.time-extractor.timestamp-pattern "
    "partition.time-extractor.timestamp-formatter",
    readFiles, writeFiles};

}  // namespace weir::sql
