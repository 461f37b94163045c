// Reads a table of the connector `filesystem`.

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "io/log/line_pattern.h"
#include "io/text/ascii.h"
#include "io/text/value_parser.h"
#include "io/transport/paths.h"
#include "sql/connectors/file_rows.h"
#include "sql/connectors/filesystem.h"
#include "weir/io/live.h"

namespace weir::sql {
namespace {

const std::map<std::string, Type>& fileMetadata() {
  static const std::map<std::string, Type> all{{"file.path", Type::string()},
                                               {"file.name", Type::string()},
                                               {"file.size", Type::BigInt},
                                               {"file.modification-time", {Type::TimestampLtz, 3}}};
  return all;
}

Value metadataOfFile(const std::string& key, const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  if (key == "file.name") return Value::ofText(std::filesystem::path(path).filename().string());
  if (key == "file.path")
    return Value::ofText(std::filesystem::absolute(path).lexically_normal().string());
  if (key == "file.size") return Value::ofInteger(status.st_size);
  const auto milliseconds = static_cast<std::uint32_t>(status.st_mtim.tv_nsec / 1'000'000);
  return Value::ofMoment({status.st_mtim.tv_sec, milliseconds * 1'000'000});
}

Value partitionOfFile(const FileTable& files, const StoredColumn& column, const std::string& path) {
  const std::string start = escapePartition(column.name) + '=';
  std::optional<std::string> text;
  for (const auto& folder : std::filesystem::path(path).parent_path()) {
    if (std::string_view name = folder.native(); consume(name, start))
      text = unescapePartition(name);
  }
  if (!text) throw DataError(path + " lies in no folder " + start + "..., as PARTITIONED BY needs");
  Value value;
  if (*text == files.nullName) return value;
  const ValueParser parser(
      {.missing = {}, .time = {.zone = files.table.zone.name()}, .declared = true});
  if (const Outcome problem = parser.parse(*text, schemaOf(column.type), &value))
    throw DataError(path + ": the partition " + excerpt(*text) + ' ' + problem->reason);
  return value;
}

FileCells cellsOfFile(const FileTable& files, std::span<const Place> places,
                      const std::string& path) {
  FileCells cells;
  for (const auto& [column, cell] : places) {
    Value& value = cells.emplace_back(cell, Value()).second;
    if (column.metadata) {
      convertMetadata(metadataOfFile(*column.metadata, path), fileMetadata().at(*column.metadata),
                      column.type, files.table.zone, value);
    } else {
      value = partitionOfFile(files, column, path);
    }
  }
  return cells;
}

/// Lends a source to a reader, and keeps it for an interrupt.
class LentSource final : public ByteSource {
 public:
  explicit LentSource(std::shared_ptr<ByteSource> source) : source_(std::move(source)) {}

  std::string name() const override { return source_->name(); }
  bool live() const override { return source_->live(); }
  std::size_t read(std::span<char> into) override { return source_->read(into); }
  void interrupt() override { source_->interrupt(); }

 private:
  std::shared_ptr<ByteSource> source_;
};

class FileReading {
 public:
  explicit FileReading(const StoredTable& table) : files_(table) {
    const TableOptions options(table);
    period_ = options.duration("source.monitor-interval");
    if (period_ == Duration::zero()) throw options.refusal("source.monitor-interval", "is zero");
    if (const Option* pattern = options.find("source.path.regex-pattern")) {
      pathPattern_ = "^(?<path>" + pattern->value + ")$";
      try {
        const detail::LinePattern checked(pathPattern_);
      } catch (const UsageError&) {
        throw options.refusal("source.path.regex-pattern", "is no regular expression");
      }
    }
    std::map<std::string, Type> known = files_.format->metadata();
    known.insert(fileMetadata().begin(), fileMetadata().end());
    bool needsPaths = !pathPattern_.empty() || table.openedInput;
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      if (table.columns[i].metadata) checkMetadata(table.columns[i], known);
      needsPaths |= isOfFile(i);
    }
    if (period_ && needsPaths) {
      throw options.refusal(
          "source.monitor-interval",
          "does not go with a pipe, PARTITIONED BY, a file's metadata or a pattern of paths",
          "a glob in the path can choose the files");
    }
  }

  TableReader reader() const {
    const std::string format = TableOptions(files_.table).text("format");
    const std::string from = files_.path == "-" ? "standard input" : files_.path;
    return {files_.format->mode(), !period_,
            format + " from " + from + (period_ ? ", watched" : ""),
            std::bind_front(&FileReading::add, *this)};
  }

 private:
  bool isOfFile(std::size_t index) const {
    const std::optional<std::string>& key = files_.table.columns[index].metadata;
    return files_.isPartition(index) || (key && fileMetadata().contains(*key));
  }

  PortId add(Graph& graph, Layouts& layouts, const RowLayout& rows,
             std::span<const std::size_t> columns) const {
    std::vector<Place> held, ofFile;
    for (std::size_t cell = 0; cell < columns.size(); ++cell)
      (isOfFile(columns[cell]) ? ofFile : held)
          .push_back({files_.table.columns[columns[cell]], cell});
    const Coding coding = files_.format->reading(layouts, rows, held);
    if (period_) return coding.convert(graph, addWatcher(graph, coding));
    const auto cellsFor = [files = files_, ofFile](const std::string& path) {
      return cellsOfFile(files, ofFile, path);
    };
    ChunkInput input =
        inputOf(withFileCells(files_.format->files(coding.record), *coding.rows, cellsFor));
    input.type = &coding.rows->tupleType();
    return coding.convert(
        graph, graph.add<ChunkSource<AnyRow>>(files_.table.name, std::move(input)).out());
  }

  bool isFolder() const {
    std::error_code ignored;
    return std::filesystem::is_directory(files_.path, ignored);
  }

  /// Of a file in the table's folder: how many further folders it lies in.
  std::size_t depthOf(const std::string& path) const {
    return std::ranges::count(path.substr(files_.path.size() + 1), '/');
  }

  PortId addWatcher(Graph& graph, const Coding& coding) const {
    const auto isNested = [this](const std::string& path) { return depthOf(path) > 0; };
    if (isFolder() && std::ranges::any_of(filesBelow(files_.path), isNested)) {
      throw TableOptions(files_.table)
          .refusal("path", "has files in further folders, which would not be watched",
                   "give a glob that reaches them, such as 'logs/*/*'");
    }
    Origin origin = watchFiles(isFolder() ? visibleFilesIn(files_.path) : files_.path,
                               files_.format->records(coding.record), {.period = period_.value()});
    return addLiveSource(graph, files_.table.name, std::move(origin), coding);
  }

  ChunkInput inputOf(const ReadFormat& format) const {
    const bool needsHeader = files_.format->needsHeader();
    if (const std::shared_ptr<ByteSource> source = files_.table.openedInput) {
      ChunkInput input{
          .open =
              [=](std::size_t) {
                return format(std::make_unique<LentSource>(source), needsHeader);
              },
          .caveat = source->name() + " cannot be read a second time, so no position in it is saved",
          .kind = source->live() ? InputKind::Paced : InputKind::Stored};
      if (source->live()) input.interrupt = [source] { source->interrupt(); };
      return input;
    }
    if (!isFolder()) return fileInput(files_.path, format, needsHeader);
    std::vector<std::string> paths = filesBelow(files_.path);
    const std::size_t depth = paths.empty() ? 0 : depthOf(paths.front());
    const std::string glob = visibleFilesIn(files_.path, depth);
    // A glob knows its files by their content too, so a resumed job finds those that were renamed.
    if (pathPattern_.empty() && !paths.empty() &&
        std::ranges::all_of(paths, [&](const auto& path) { return depthOf(path) == depth; }))
      return fileInput(glob, format, needsHeader);
    if (!pathPattern_.empty()) {
      detail::LinePattern pattern(pathPattern_);
      std::erase_if(paths, [&](const std::string& path) {
        return pattern.match(std::filesystem::absolute(path).lexically_normal().native())
            .has_value();
      });
    }
    ChunkInput input =
        fileInput(glob, format, needsHeader, [&](const std::string&) { return paths; });
    input.named = true;
    return input;
  }

  FileTable files_;
  std::optional<Duration> period_;
  std::string pathPattern_;
};

}  // namespace

TableReader readFiles(const StoredTable& table) { return FileReading(table).reader(); }

}  // namespace weir::sql
