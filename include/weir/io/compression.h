#pragma once

namespace weir {

enum class Compression { None, Gzip, Zlib, Bzip2, Zstd };

}  // namespace weir
