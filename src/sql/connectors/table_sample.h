#pragma once

#include "io/guess/sample.h"
#include "sql/connectors/connector.h"

namespace weir::sql {

/// Of the table's first file that has data, as its options allow. It sets `openedInput` if that
/// cannot be read again. Throws `IoError` or `DataError`.
guess::Sample sampleOf(StoredTable& table, const guess::SampleOptions& options);

/// What the table's options settle.
guess::SampleOptions sampleOptionsOf(const StoredTable& table);

}  // namespace weir::sql
