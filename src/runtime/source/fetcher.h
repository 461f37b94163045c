#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "runtime/source/fetched_batch.h"
#include "runtime/workers.h"
#include "weir/runtime/chunk.h"

namespace weir::detail {

/// The batches of one partition, in order.
class Fetcher {
 public:
  virtual ~Fetcher() = default;

  /// Null at the end. A batch is valid until the next call.
  virtual FetchedBatch* next() = 0;

  /// For use once `next` has returned null.
  virtual const ChunkReader& reader() const = 0;
};

/// Reads a batch at a time on the calling thread, so that it stays in the nearest cache.
std::unique_ptr<Fetcher> makeSerialFetcher(std::unique_ptr<ChunkReader> reader, const Chain& chain,
                                           std::size_t batchSize);

/// Has the workers read up to `ahead` whole chunks before they are needed. Unless
/// `keepChunks`, a batch has no chunk, whose memory is then used again while it is in the cache.
std::unique_ptr<Fetcher> makeParallelFetcher(std::unique_ptr<ChunkReader> reader,
                                             const Chain& chain, Workers& workers,
                                             std::size_t ahead, bool keepChunks);

/// The position after the next `records` of a reader for the chain's source. Empty if it has fewer.
std::optional<std::string> readPast(std::unique_ptr<ChunkReader> reader, std::uint64_t records,
                                    const Chain& chain);

}  // namespace weir::detail
