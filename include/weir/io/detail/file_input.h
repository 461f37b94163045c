#pragma once

// What joins a format to the files that a source reads.

#include <functional>
#include <memory>
#include <string>

#include "weir/io/detail/bytes.h"
#include "weir/runtime/chunk_source.h"

namespace weir {

/// With `needsHeader`, the reader throws `DataError` if the text ends before one.
using ReadFormat =
    std::function<std::unique_ptr<ChunkReader>(std::unique_ptr<ByteSource>, bool needsHeader)>;

/// The input of a `ChunkSource` that reads the files that `pattern` names now, a partition each.
/// Throws `IoError` if there is none, and `DataError` if they should have headers and all are
/// empty. A lone input that turns out to have no header is refused when it is read.
ChunkInput fileInput(const std::string& pattern, ReadFormat format, bool hasHeader = false);

}  // namespace weir
