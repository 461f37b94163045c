#pragma once

#include <memory>

#include "weir/io/compression.h"
#include "weir/io/detail/bytes.h"

namespace weir::detail {

/// By the first bytes of a file.
Compression compressionShownBy(std::string_view head);

/// True if more bytes after these could yet show a compression.
bool mayShowCompression(std::string_view head);

/// The bytes of `source`, decompressed if they begin as gzip, zstd or bzip2 do. Other compressed
/// or binary formats that it knows are refused by name. The first `read` decides.
std::unique_ptr<ByteSource> decompress(std::unique_ptr<ByteSource> source);

}  // namespace weir::detail
