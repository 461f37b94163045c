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
/// If there is none, the job fails as it starts, unless the source resumes. Throws `DataError` if
/// they should have headers and all are empty. A lone input that turns out to have no header is
/// refused when it is read. With a `choice`, it takes those files, and looks at none yet.
ChunkInput fileInput(const std::string& pattern, ReadFormat format, bool hasHeader = false,
                     const FileChoice& choice = {});

/// Throws `IoError` if `pattern` is no glob, and its file cannot be read.
void checkInputExists(const std::string& pattern);

}  // namespace weir
