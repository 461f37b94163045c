#pragma once

#include <memory>
#include <string>

#include "weir/io/bytes.h"

namespace weir::detail {

/// Compresses what it is given into `sink`, if `path` ends in ".gz" or ".zst". Only `close` ends
/// the stream, so an output that was abandoned cannot pass for a complete one.
std::unique_ptr<ByteSink> compressFor(const std::string& path, std::unique_ptr<ByteSink> sink);

/// Likewise in memory. The result is a whole gzip member or zstd frame, and may follow another.
std::string compressedFor(const std::string& path, std::string bytes);

}  // namespace weir::detail
