#pragma once

#include <cstddef>
#include <memory>

#include "weir/io/detail/csv.h"

namespace weir::csv_text {

/// `readCsv` with chunks of about `chunkBytes`, which changes nothing but speed.
std::unique_ptr<ChunkReader> readCsvInChunksOf(std::size_t chunkBytes,
                                               std::unique_ptr<ByteSource> source,
                                               const Schema& schema, const CsvReadOptions& options,
                                               bool needsHeader = false);

}  // namespace weir::csv_text
