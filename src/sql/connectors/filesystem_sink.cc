// Writes a table of the connector `filesystem`.

#include <algorithm>
#include <filesystem>

#include "io/live/codec.h"
#include "io/print/scalar_text.h"
#include "io/transport/paths.h"
#include "sql/connectors/filesystem.h"
#include "sql/connectors/folder_sink.h"
#include "sql/connectors/sinks.h"

namespace weir::sql {
namespace {

/// One level of a partitioned table's folders.
struct PartitionLevel {
  std::string start;
  std::size_t cell = 0;
  Schema content;
};

void appendPartition(std::span<const PartitionLevel> levels, const std::string& nullName,
                     const Value* row, std::string& path) {
  for (const auto& [start, cell, content] : levels) {
    const Value& value = row[cell];
    const std::string text = value.isNull() ? ""
                             : content.kind == Schema::Kind::String
                                 ? value.text()
                                 : detail::scalarText(content, &value);
    path.append(start).append(text.empty() ? nullName : escapePartition(text)) += '/';
  }
}

class FileWriting {
 public:
  explicit FileWriting(const StoredTable& table) : files_(table) {
    using namespace std::chrono_literals;
    const TableOptions options(table), rolling = options.within("sink.rolling-policy.");
    if (!files_.format->canWrite()) throw options.refusal("format", "can only be read");
    if (options.find("sink.partition-commit.policy.kind") != nullptr) {
      throw options.refusal("sink.partition-commit.policy.kind", "asks for what Weir does not do",
                            "remove it: a part file appears only when it is complete");
    }
    if (detail::isGlob(files_.path))
      throw options.refusal("path", "is a glob, which can only be read");
    const std::string format = options.text("format");
    folder_ = {.files = {.path = files_.path, .formatName = describeFormat(table, "format")},
               .extension = format == "raw" ? "" : '.' + format.substr(format.find('-') + 1),
               .ageMax = rolling.duration("rollover-interval").value_or(30min),
               .idleMax = rolling.duration("inactivity-interval").value_or(30min)};
    fileBytes_ = std::max<std::uint64_t>(rolling.bytes("file-size").value_or(128 << 20), 1);
    rolls_ = !rolling.all().empty();
    findPlaces();
  }

  TableWriter writer() const {
    const std::string to = files_.path == "-" ? "standard output" : files_.path;
    return {files_.format->mode(), TableOptions(files_.table).text("format") + " to " + to,
            std::bind_front(&FileWriting::add, *this)};
  }

 private:
  void findPlaces() {
    held_ = writtenPlaces(files_.table);
    std::vector<PartitionLevel> levels;
    for (const std::size_t index : files_.table.partitionedBy) {
      const StoredColumn& column = files_.table.columns[index];
      const auto place =
          std::ranges::find(held_, column.name, [](const Place& each) { return each.column.name; });
      levels.push_back({escapePartition(column.name) + '=', place->cell,
                        *schemaOf(column.type, {.asFlink = true}).element});
      held_.erase(place);
    }
    if (!levels.empty())
      folder_.partitionOf = std::bind_front(appendPartition, levels, files_.nullName);
  }

  bool isOneFile() const {
    const std::filesystem::path path(files_.path);
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored)) return false;
    if (detail::isStream(files_.path) || std::filesystem::exists(path, ignored)) return true;
    return path.has_extension() && !folder_.partitionOf && !rolls_;
  }

  void add(Graph& graph, Layouts& layouts, const RowLayout& rows, PortId from) const {
    const Coding coding = files_.format->writing(layouts, rows, held_);
    OutputFolder folder = folder_;
    folder.files.format = [codec = files_.format->records(coding.record).codec](
                              const Schema& record) { return codec->print(record); };
    const std::string& name = files_.table.name;
    from = coding.convert(graph, from);
    if (isOneFile()) {
      if (folder.partitionOf)
        throw Mistake(files_.table.span,
                      "a partitioned table needs a folder, and " + files_.path + " is none");
      return addFileSink(graph, name, folder.files, coding.record, *coding.rows, from);
    }
    folder.files.roll = {.bytes = fileBytes_};
    addFolderSink(graph, name, std::move(folder), coding.record, *coding.rows, from);
  }

  FileTable files_;
  /// The columns that the files hold.
  std::vector<Place> held_;
  OutputFolder folder_;
  std::uint64_t fileBytes_ = 0;
  /// An option says when files roll.
  bool rolls_ = false;
};

}  // namespace

TableWriter writeFiles(const StoredTable& table) { return FileWriting(table).writer(); }

}  // namespace weir::sql
