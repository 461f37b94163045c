#pragma once

namespace weir {

/// `Zlib` is the format of RFC 1950, which no reader recognises unless it is told.
enum class Compression { None, Gzip, Zlib, Bzip2, Zstd };

}  // namespace weir
