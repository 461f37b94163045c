#pragma once

#include <cstddef>
#include <memory>

#include "weir/io/detail/bytes.h"
#include "weir/io/read_options.h"
#include "weir/io/schema.h"
#include "weir/runtime/chunk.h"

namespace weir {

struct JsonReadOptions {
  /// Paths such as "user.address.city" and "items[0].id", for members that are not read from the
  /// key of their own name. A member of a nested struct is listed as "outer.inner", and its path
  /// starts at the object that `outer` is read from.
  ColumnMap columns;
  TimeOptions time;
  /// Of numbers that are written as strings. `Detect` stops at "1,234", which has two readings.
  DecimalMark decimalMark = DecimalMark::Detect;
  Encoding encoding = Encoding::Detect;
  BadRows badRows = BadRows::Fail;
  /// A longer line is an error, even if bad rows are skipped.
  std::size_t recordBytesMax = defaultRecordBytesMax;
};

/// Throws the `UsageError` that `readJsonLines` would.
void checkJsonOptions(const Schema& schema, const JsonReadOptions& options);

/// Reads one JSON object a line; a type that is no struct comes from the key "value".
/// Reads nothing before the first `next`.
std::unique_ptr<ChunkReader> readJsonLines(std::unique_ptr<ByteSource> source, const Schema& schema,
                                           const JsonReadOptions& options);

}  // namespace weir
