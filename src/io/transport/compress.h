#pragma once

#include <memory>

#include "weir/io/bytes.h"

namespace weir::detail {

/// Each compresses what it is given into `sink`. Only `close` ends the stream, so an output that
/// was abandoned cannot pass for a complete one.
std::unique_ptr<ByteSink> compressGzip(std::unique_ptr<ByteSink> sink);
std::unique_ptr<ByteSink> compressZstd(std::unique_ptr<ByteSink> sink);

}  // namespace weir::detail
