#pragma once

// CSV as a format, apart from any transport.

#include <memory>

#include "weir/io/csv_reader.h"
#include "weir/io/csv_writer.h"
#include "weir/io/detail/bytes.h"
#include "weir/io/schema.h"
#include "weir/runtime/chunk.h"

namespace weir {

/// Throws `UsageError` if no file could be read into `schema` with these options.
void checkCsvOptions(const Schema& schema, const CsvReadOptions& options);

/// Checks the options, and reads nothing until the first `next`. The arguments need not outlive it.
/// With `needsHeader`, text that ends before a header is a `DataError`.
std::unique_ptr<ChunkReader> readCsv(std::unique_ptr<ByteSource> source, const Schema& schema,
                                     const CsvReadOptions& options, bool needsHeader = false);

/// Writes RFC 4180 with LF line ends. A nested struct becomes the columns `outer.inner`, a
/// collection JSON in one field, and a type that is no struct the column `value`. Throws
/// `UsageError` for options that would make the output ambiguous.
std::unique_ptr<RecordWriter> writeCsv(const Schema& schema, const CsvWriteOptions& options);

/// Writes what these options, which have `declared`, read back.
std::unique_ptr<RecordWriter> writeDeclaredCsv(const Schema& schema, const CsvReadOptions& options);

}  // namespace weir
