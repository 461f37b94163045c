#pragma once

// What the connectors that write have in common.

#include <string>
#include <vector>

#include "sql/connectors/format.h"
#include "weir/io/file_sink.h"

namespace weir::sql {

/// The columns that are not virtual, with their cells in a sink's rows. Refuses a METADATA column
/// among them that is not `writable`.
std::vector<Place> writtenPlaces(const StoredTable& table,
                                 const std::map<std::string, Type>& writable = {});

void addFileSink(Graph& graph, const std::string& name, OutputFile file, const Schema& record,
                 const RowLayout& rows, PortId from);

}  // namespace weir::sql
