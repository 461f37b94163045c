#pragma once

// What generated code needs to add the sources and sinks of CSV, JSON and logs to a job.

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "weir/operators/stages.h"
#include "weir/pipeline/formats.h"
#include "weir/runtime/graph.h"
#include "weir/spl/detail/collections.h"
#include "weir/spl/detail/site.h"
#include "weir/spl/detail/text.h"

namespace weir::spl {

/// These throw `UsageError`, with the parameter's name, unless the text is one byte, or for the
/// second none.
char oneByte(const std::string& name, const std::string& text);
std::optional<char> oneByteOrNone(const std::string& name, const std::string& text);

ColumnMap columnMap(const Map<std::string, std::string>& columns);
ColumnMap columnMap(const Map<std::string, std::vector<std::string>>& columns);

/// The attributes at `lines` are given the record's line, and are read from no column.
Schema withLines(Schema schema, std::initializer_list<std::size_t> lines);

ChunkInput tableInput(const Graph& graph, const std::string& pattern, const Schema& schema,
                      const CsvReadOptions& options);
ChunkInput tableInput(const Graph& graph, const std::string& pattern, const Schema& schema,
                      const JsonReadOptions& options);
ChunkInput tableInput(const Graph& graph, const std::string& pattern, const Schema& schema,
                      const LogReadOptions& options);

OutputFile csvOutput(const std::string& path, const CsvWriteOptions& options,
                     const std::optional<Rolling>& rolling);
OutputFile jsonOutput(const std::string& path, const std::optional<Rolling>& rolling);

/// Has the invocation's output `port` carry what `function` makes of the main operator's.
template <class In, class Function>
void mapOutput(Site& site, std::size_t port, const char* role, Function function) {
  const auto stage = site.addHelper<weir::Map<In, Function>>(role, std::move(function));
  site.graph().connectPorts({site.main().node, port}, stage.in());
  site.setOutput(port, stage.out());
}

}  // namespace weir::spl
