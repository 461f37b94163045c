#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sql/connectors/format.h"

namespace weir::sql {

/// What a message's own METADATA columns may be, by key: all of them, and those that can be
/// written.
const std::map<std::string, Type>& messageMetadata();
std::map<std::string, Type> writableMessageMetadata();

/// How whole messages are read into rows, or printed from them.
struct MessageParts {
  const RowLayout* rows = nullptr;
  RecordFormat value;
  /// Empty if the key is not used.
  std::optional<RecordFormat> key;
  Schema keyRecord;
  std::vector<Place> metadata;
  Zone zone;
  /// A null value stands for a deletion.
  bool upserts = false;
  /// For writing: the topics that a row may name, and the partition of all messages or -1.
  std::vector<std::string> topics;
  std::int32_t partition = -1;
};

/// For Kafka's source or sink, whose schema must be that of the value.
RecordFormat asWholeMessages(MessageParts parts);

}  // namespace weir::sql
