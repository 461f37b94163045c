#pragma once

#include <memory>

#include "io/records/record_reader.h"
#include "weir/io/detail/json.h"

namespace weir::detail {

/// These throw `UsageError` if the options do not fit the schema.
RecordRules jsonRules(const Schema& schema, const JsonReadOptions& options);
std::unique_ptr<RecordParser> jsonRecordParser(const Schema& schema,
                                               const JsonReadOptions& options);

/// Likewise for a collection, which is the whole record.
std::unique_ptr<RecordParser> jsonValueParser(const Schema& schema, const JsonReadOptions& options);

}  // namespace weir::detail
