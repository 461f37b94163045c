#pragma once

#include <functional>
#include <string>

#include "sql/values/row_layout.h"
#include "weir/io/file_sink.h"
#include "weir/runtime/graph.h"

namespace weir::sql {

/// A folder that gets part files. They appear whole, and no file that is there is ever replaced.
struct OutputFolder {
  /// Its path is the folder's, and it rolls by size.
  OutputFile files;
  /// Ends the name of each file.
  std::string extension;
  /// A file is completed once it has been open, or has had no row, for this long.
  Duration ageMax{}, idleMax{};
  /// If set, it appends the folders that a row's file lies in, each with its slash.
  std::function<void(const Value* row, std::string& path)> partitionOf;
};

void addFolderSink(Graph& graph, const std::string& name, OutputFolder folder, const Schema& record,
                   const RowLayout& rows, PortId from);

}  // namespace weir::sql
