#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "runtime/source/fetcher.h"
#include "runtime/source/source_state.h"

namespace weir::detail {

/// So many partitions of a source may each hold a reader, however little they have to read.
inline constexpr std::size_t plainReadersMax = 16;

/// Reads one partition of a source from where its `PartitionState` says, and keeps that up to date.
class PartitionReader {
 public:
  /// Unless `tracked`, it only counts records, which spares a file's reader its hashing.
  PartitionReader(const Chain& chain, const ChunkInput& input, std::size_t index,
                  PartitionState& place, bool tracked);

  PartitionState& place() const { return place_; }
  bool isOpen() const { return fetcher_ != nullptr; }

  /// Throws `StateError` unless the input is what the position was taken in. A partition that had
  /// ended and has grown since is no longer at its end. True if it has kept a reader for `open`.
  bool verify(bool keepsReader);

  /// After `verify`: whether there may be anything left to read. A pipe is not waited for.
  bool hasMore() const;

  /// Reads ahead on the job's threads, or with 0 chunks a thread not at all.
  void open(std::size_t chunksPerThread);

  /// With small chunks, and not ahead.
  void openSmall();

  /// With even less memory. Its reader must be one that can resume.
  void openSparingly();

  /// Whether its input is known to be about as large as a reader's buffers, or larger.
  bool isLarge() const;

  /// Passes the batch in hand and returns the next. At the end it closes, and returns null.
  FetchedBatch* next();

  /// For a batch that `next` has just returned: how many tuples its first record had already given
  /// before the resume. They come out of `Chain::linksUntilTimed` stages.
  std::size_t takeRemainder(const FetchedBatch& fetched);

  /// Sets the state to just after `records` of the batch in hand, and `remainder` tuples more.
  void mark(std::size_t records, std::size_t remainder);

  /// After `mark`, for one that is not tracked: finds its position, by reading up to it again.
  void locate();

  /// A reader of its own, at the beginning.
  std::unique_ptr<ChunkReader> openReader() const { return input_.open(index_); }

 private:
  std::unique_ptr<ChunkReader> readerAt(const std::string& position, bool isSmall = false) const;

  const Chain& chain_;
  const ChunkInput& input_;
  std::size_t index_;
  PartitionState& place_;
  bool tracked_;

  /// Left at the position by `verify`, which may have had to read far for that.
  std::unique_ptr<ChunkReader> verified_;
  std::unique_ptr<Fetcher> fetcher_;
  const FetchedBatch* fetched_ = nullptr;
  /// Since it was opened: the records before the batch in hand, and before the mark.
  std::uint64_t passed_ = 0, marked_ = 0;
  /// The saved remainder, until its record comes.
  std::size_t remainder_;
};

}  // namespace weir::detail
