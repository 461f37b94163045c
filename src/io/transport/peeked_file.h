#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <string>

#include "weir/io/detail/bytes.h"

namespace weir::detail {

/// Input that cannot be read twice, and a copy of its start.
struct PeekedFile {
  /// As `openFile` gives it, from the first byte.
  std::unique_ptr<ByteSource> source;
  /// Not decompressed.
  std::string start;
  bool isWhole = false;
};

/// Reads about `bytesMax`. On a pipe it waits for two lines, and from then on for `patience`.
PeekedFile peekFile(const std::string& path, std::size_t bytesMax,
                    std::chrono::milliseconds patience);

}  // namespace weir::detail
