// Writes a table of the connector `filesystem`.

#include <filesystem>

#include "io/live/codec.h"
#include "sql/connectors/filesystem.h"
#include "sql/connectors/sinks.h"

namespace weir::sql {

TableWriter writeFiles(const StoredTable& table) {
  const FileTable files(table);
  const TableOptions options(table);
  if (!files.format->canWrite()) throw options.refusal("format", "can only be read");
  if (!table.partitionedBy.empty())
    throw Mistake(table.span, "a partitioned table can only be read");
  const auto add = [files](Graph& graph, Layouts& layouts, const RowLayout& rows, PortId from) {
    const Coding coding = files.format->writing(layouts, rows, writtenPlaces(files.table));
    const RecordFormat records = files.format->records(coding.record);
    const OutputFile file{files.path,
                          [records](const Schema& record) { return records.codec->print(record); },
                          describeFormat(files.table, "format")};
    addFileSink(graph, files.table.name, file, coding.record, *coding.rows,
                coding.convert(graph, from));
  };
  return {files.format->mode(), options.text("format") + " to " + files.path, add};
}

}  // namespace weir::sql
