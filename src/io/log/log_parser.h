#pragma once

#include <string>
#include <vector>

#include "io/records/record_reader.h"
#include "weir/io/log_reader.h"
#include "weir/io/schema.h"

namespace weir::detail {

/// Throws `UsageError` if the options do not fit the schema.
RecordRules logRules(const Schema& schema, const LogReadOptions& options);

/// The usual ones, and the dash.
std::vector<std::string> missingWordsOfLogs();

}  // namespace weir::detail
