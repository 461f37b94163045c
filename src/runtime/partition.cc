#include "runtime/partition.h"

#include <algorithm>
#include <utility>

#include "runtime/execution.h"
#include "runtime/sparing_feed.h"
#include "weir/runtime/detail/partition_identities.h"

namespace weir::detail {
namespace {

bool isAtEnd(ChunkReader& reader) {
  try {
    return reader.next() == nullptr;
  } catch (const DataError&) {
    // What was appended is at fault, and will be again when its turn comes.
    return false;
  }
}

}  // namespace

Partition::Partition(const Chain& chain, const ChunkInput& input, std::size_t index,
                     Progress& progress, bool tracked)
    : chain_(chain),
      input_(input),
      index_(index),
      progress_(progress),
      tracked_(tracked),
      remainder_(progress.remainder) {}

std::unique_ptr<ChunkReader> Partition::readerAt(const std::string& position, bool isSmall) const {
  std::unique_ptr<ChunkReader> reader = openReader();
  if (isSmall) reader->preferSmallChunks();
  if (!reader->resume(position) && !position.empty()) {
    throw StateError("the reader of partition " + progress_.name + " cannot resume");
  }
  return reader;
}

bool Partition::verify(bool keepsReader) {
  if (progress_.position.empty() && !progress_.ended) return false;
  std::unique_ptr<ChunkReader> reader = readerAt(progress_.position);
  // Taken anew, since it may say how to tell cheaply that the input is unchanged.
  if (!progress_.position.empty()) progress_.position = reader->position();
  if (progress_.ended) {
    progress_.ended = isAtEnd(*reader);
  } else if (keepsReader) {
    verified_ = std::move(reader);
  }
  return verified_ != nullptr;
}

bool Partition::hasMore() const {
  return !progress_.ended && (input_.interrupt || !isAtEnd(*readerAt(progress_.position)));
}

void Partition::open(std::size_t chunksPerThread) {
  std::unique_ptr<ChunkReader> reader = std::move(verified_);
  if (!reader) reader = tracked_ ? readerAt(progress_.position) : openReader();
  Execution& execution = chain_.source->execution();
  if (chunksPerThread == 0 || execution.threads() == 1 || input_.interrupt) {
    // Bad rows leave ahead of the tuples of their batch.
    const Node& source = *chain_.source;
    const bool rejects = !source.outputs[1].edges.empty();
    feed_ = makeSerialFeed(std::move(reader), chain_,
                           rejects ? source.batchSize() : execution.batchSize());
  } else {
    feed_ = makeParallelFeed(std::move(reader), chain_, execution.workers(),
                             chunksPerThread * execution.threads(), tracked_);
  }
}

void Partition::openSmall() {
  constexpr std::size_t pieceTuples = 256;
  if (verified_) return open(0);
  feed_ = makeSerialFeed(readerAt(progress_.position, true), chain_, pieceTuples);
}

void Partition::openSparingly() {
  if (verified_) return open(0);
  feed_ = makeSparingFeed([this](const std::string& position) { return readerAt(position, true); },
                          progress_.position, chain_, input_.partitions);
}

bool Partition::isLarge() const {
  constexpr std::uint64_t largeBytes = std::uint64_t{128} << 10;
  return input_.identities && input_.identities->bytesOf(index_) >= largeBytes;
}

Piece* Partition::next() {
  if (piece_ != nullptr) passed_ += std::exchange(piece_, nullptr)->records();
  Piece* piece = feed_->next();
  piece_ = piece;
  for (const std::string& warning : piece ? piece->warnings : feed_->reader().lastWarnings())
    chain_.source->execution().warn(chain_.source->name + ": " + warning);
  if (piece != nullptr) return piece;
  if (tracked_ && (passed_ > 0 || progress_.started())) {
    progress_.position = feed_->reader().position();
  }
  progress_.ended = true;
  progress_.remainder = 0;
  marked_ = passed_;
  feed_.reset();
  return nullptr;
}

std::size_t Partition::takeRemainder(const Piece& piece) {
  if (remainder_ == 0 || piece.records() == 0) return 0;
  const std::size_t remainder = std::exchange(remainder_, 0);
  std::size_t results = 0;
  if (piece.badRowPlaces.empty() || piece.badRowPlaces.front() > 0) {
    Piece first(chain_);
    first.apply(chain_, piece.read(0, 1));
    if (first.error) return 0;
    const std::size_t links = chain_.linksUntilTimed();
    results = links == chain_.links.size() ? first.result.size : first.counts[links];
  }
  if (results <= remainder) {
    chain_.source->execution().warn(
        chain_.source->name + ": the job stopped among the tuples that a flatMap made of one " +
        "record of " + progress_.name +
        ", and has changed since, so the rest of them are left out");
  }
  return std::min(results, remainder);
}

void Partition::mark(std::size_t records, std::size_t remainder) {
  if (piece_ == nullptr) return;
  marked_ = passed_ + records;
  progress_.remainder = remainder_ + remainder;
  // Until a record has been passed on, even the header may be changed.
  if (tracked_ && marked_ > 0) {
    progress_.position = piece_->chunk->positionAfter(piece_->recordsBefore + records);
  }
}

void Partition::locate() {
  if (marked_ == 0) return;
  std::optional<std::string> position = readPast(readerAt(progress_.position), marked_, chain_);
  if (!position) {
    throw StateError("partition " + progress_.name +
                     " of the input shrank while it was being read");
  }
  progress_.position = std::move(*position);
}

}  // namespace weir::detail
