#pragma once

#include <cstddef>
#include <exception>
#include <memory>
#include <vector>

#include "runtime/source/chain.h"
#include "weir/runtime/chunk.h"

namespace weir::detail {

/// Tuples that have been read and passed through a chain's stages.
struct FetchedBatch {
  explicit FetchedBatch(const Chain& chain);

  /// Reads up to `limit` tuples from `chunk` and applies the stages. Keeps what is thrown in
  /// `error`.
  void fill(const Chain& chain, std::size_t limit);

  /// Applies the stages to `batch`, and leaves out the first `dropped` tuples that come of the
  /// first `links` stages. Keeps what is thrown in `error`.
  void apply(const Chain& chain, RawBatch batch, std::size_t links = 0, std::size_t dropped = 0);

  /// Applies the stages from `link` on to what the one before has left, which has been changed.
  void applyAgain(const Chain& chain, std::size_t link);

  std::size_t tuples() const { return buffers.front().size; }
  std::size_t records() const { return tuples() + badRows.size(); }

  /// Some of the tuples as they were read.
  RawBatch read(std::size_t begin, std::size_t end) const {
    return buffers.front().view().slice(buffers.front().type(), begin, end);
  }

  std::unique_ptr<Chunk> chunk;
  /// How many of the chunk's records went into earlier batches.
  std::size_t recordsBefore = 0;

  /// The tuples as read, then each stage's scratch.
  std::vector<TupleBuffer> buffers;
  /// How many tuples entered each stage.
  std::vector<std::size_t> counts;
  /// What each stage left, with watermarks that go by this batch alone.
  std::vector<RawBatch> outputs;
  RawBatch result;
  std::vector<BadRow> badRows;
  /// For each bad row, how many of the tuples as read precede it.
  std::vector<std::size_t> badRowPlaces;
  std::vector<std::string> warnings;
  /// Comes after the tuples of `result`.
  std::exception_ptr error;

 private:
  /// Passes `result` through one stage. False if that has thrown.
  bool applyLink(const Chain& chain, std::size_t link);
};

}  // namespace weir::detail
