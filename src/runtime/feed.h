#pragma once

#include <atomic>
#include <cstddef>
#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/node.h"
#include "runtime/workers.h"
#include "weir/runtime/chunk.h"
#include "weir/runtime/stage.h"

namespace weir::detail {

/// A source and the stages that run with it.
struct Chain {
  struct Link {
    Node* node;
    const RawStage* stage;
  };
  Node* source;
  std::vector<Link> links;
};

/// Tuples that have been read and passed through a chain's stages.
struct Piece {
  explicit Piece(const Chain& chain);

  /// Reads up to `limit` tuples and applies the stages. Keeps what is thrown in `error`.
  void fill(Chunk& chunk, const Chain& chain, std::size_t limit);

  /// The tuples as read, then each stage's scratch.
  std::vector<TupleBuffer> buffers;
  /// How many tuples entered each stage.
  std::vector<std::size_t> counts;
  RawBatch result;
  std::vector<BadRow> badRows;
  /// Comes after the tuples of `result`.
  std::exception_ptr error;
};

/// The pieces of one partition, in order.
class Feed {
 public:
  virtual ~Feed() = default;

  /// Null at the end. A piece is valid until the next call.
  virtual Piece* next() = 0;
};

/// Reads a batch at a time on the calling thread, so that it stays in the nearest cache.
std::unique_ptr<Feed> makeSerialFeed(std::unique_ptr<ChunkReader> reader, const Chain& chain,
                                     std::size_t batchSize);

/// Has the workers read up to `ahead` whole chunks before they are needed.
std::unique_ptr<Feed> makeParallelFeed(std::unique_ptr<ChunkReader> reader, const Chain& chain,
                                       Workers& workers, std::size_t ahead);

}  // namespace weir::detail
