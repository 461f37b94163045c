#pragma once

#include <memory>

#include "weir/io/bytes.h"

namespace weir::detail {

/// The bytes of `source`, decompressed if they begin as gzip or zstd do. Other compressed or
/// binary formats that it knows are refused by name. The first `read` decides.
std::unique_ptr<ByteSource> decompress(std::unique_ptr<ByteSource> source);

}  // namespace weir::detail
