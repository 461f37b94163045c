#pragma once

#include <cstdint>

namespace weir::sql {

/// How a query treats its inputs.
enum class Mode : std::uint8_t {
  /// Where all inputs are finite, a result that changes gives only its final table, and any query
  /// can be sorted or windowed. Otherwise as `Streaming`.
  Automatic,
  /// Gives each change as it comes, and refuses what an endless stream could not answer.
  Streaming,
  /// As `Streaming`, with Flink's truncated averages, no row for an aggregate of nothing, and a
  /// watermark that believes any time.
  Flink,
};

}  // namespace weir::sql
