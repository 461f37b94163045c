#pragma once

// The connectors and formats that there are. Each is defined in a file of its own, and listed in
// kinds.cc.

#include <string_view>

#include "sql/connectors/format.h"

namespace weir::sql {

struct ConnectorKind {
  std::string_view name;
  /// With blanks between. Those that end in "format" name a format, which has options too.
  std::string_view options;
  /// Either is null if it cannot do that. The keys of the options have been checked.
  TableReader (*read)(const StoredTable& table) = nullptr;
  TableWriter (*write)(const StoredTable& table) = nullptr;
};

extern const ConnectorKind filesystemConnector, kafkaConnector, upsertKafkaConnector,
    datagenConnector, printConnector, blackholeConnector;

extern const FormatKind csvFormatKind, jsonFormatKind, debeziumFormatKind, rawFormatKind,
    logFormatKind;

}  // namespace weir::sql
