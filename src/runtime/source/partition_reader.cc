#include "runtime/source/partition_reader.h"

#include <algorithm>
#include <utility>

#include "runtime/execution.h"
#include "runtime/source/sparing_fetcher.h"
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

PartitionReader::PartitionReader(const Chain& chain, const ChunkInput& input, std::size_t index,
                                 PartitionState& place, bool tracked)
    : chain_(chain),
      input_(input),
      index_(index),
      place_(place),
      tracked_(tracked),
      remainder_(place.remainder) {}

std::unique_ptr<ChunkReader> PartitionReader::readerAt(const std::string& position,
                                                       bool isSmall) const {
  std::unique_ptr<ChunkReader> reader = openReader();
  if (isSmall) reader->preferSmallChunks();
  if (!reader->resume(position) && !position.empty()) {
    throw StateError("the reader of partition " + place_.name + " cannot resume");
  }
  return reader;
}

bool PartitionReader::verify(bool keepsReader) {
  if (place_.position.empty() && !place_.ended) return false;
  std::unique_ptr<ChunkReader> reader = readerAt(place_.position);
  // Taken anew, since it may say how to tell cheaply that the input is unchanged.
  if (!place_.position.empty()) place_.position = reader->position();
  if (place_.ended) {
    place_.ended = isAtEnd(*reader);
  } else if (keepsReader) {
    verified_ = std::move(reader);
  }
  return verified_ != nullptr;
}

bool PartitionReader::hasMore() const {
  return !place_.ended && (input_.interrupt || !isAtEnd(*readerAt(place_.position)));
}

void PartitionReader::open(std::size_t chunksPerThread) {
  std::unique_ptr<ChunkReader> reader = std::move(verified_);
  if (!reader) reader = tracked_ ? readerAt(place_.position) : openReader();
  Execution& execution = chain_.source->execution();
  if (chunksPerThread == 0 || execution.threads() == 1 || input_.interrupt) {
    // Bad rows leave ahead of the tuples of their batch.
    const Node& source = *chain_.source;
    const bool rejects = !source.outputs[1].edges.empty();
    fetcher_ = makeSerialFetcher(std::move(reader), chain_,
                                 rejects ? source.batchSize() : execution.batchSize());
  } else {
    fetcher_ = makeParallelFetcher(std::move(reader), chain_, execution.workers(),
                                   chunksPerThread * execution.threads(), tracked_);
  }
}

void PartitionReader::openSmall() {
  constexpr std::size_t batchTuples = 256;
  if (verified_) return open(0);
  fetcher_ = makeSerialFetcher(readerAt(place_.position, true), chain_, batchTuples);
}

void PartitionReader::openSparingly() {
  if (verified_) return open(0);
  fetcher_ =
      makeSparingFetcher([this](const std::string& position) { return readerAt(position, true); },
                         place_.position, chain_, input_.partitions);
}

bool PartitionReader::isLarge() const {
  constexpr std::uint64_t largeBytes = std::uint64_t{128} << 10;
  return input_.identities && input_.identities->bytesOf(index_) >= largeBytes;
}

FetchedBatch* PartitionReader::next() {
  if (fetched_ != nullptr) passed_ += std::exchange(fetched_, nullptr)->records();
  FetchedBatch* fetched = fetcher_->next();
  fetched_ = fetched;
  for (const std::string& warning : fetched ? fetched->warnings : fetcher_->reader().lastWarnings())
    chain_.source->execution().warn(chain_.source->name + ": " + warning);
  if (fetched != nullptr) return fetched;
  if (tracked_ && (passed_ > 0 || place_.started())) {
    place_.position = fetcher_->reader().position();
  }
  place_.ended = true;
  place_.remainder = 0;
  marked_ = passed_;
  fetcher_.reset();
  return nullptr;
}

std::size_t PartitionReader::takeRemainder(const FetchedBatch& fetched) {
  if (remainder_ == 0 || fetched.records() == 0) return 0;
  const std::size_t remainder = std::exchange(remainder_, 0);
  std::size_t results = 0;
  if (fetched.badRowPlaces.empty() || fetched.badRowPlaces.front() > 0) {
    FetchedBatch first(chain_);
    first.apply(chain_, fetched.read(0, 1));
    if (first.error) return 0;
    const std::size_t links = chain_.linksUntilTimed();
    results = links == chain_.links.size() ? first.result.size : first.counts[links];
  }
  if (results <= remainder) {
    chain_.source->execution().warn(
        chain_.source->name + ": the job stopped among the tuples that a flatMap made of one " +
        "record of " + place_.name + ", and has changed since, so the rest of them are left out");
  }
  return std::min(results, remainder);
}

void PartitionReader::mark(std::size_t records, std::size_t remainder) {
  if (fetched_ == nullptr) return;
  marked_ = passed_ + records;
  place_.remainder = remainder_ + remainder;
  // Until a record has been passed on, even the header may be changed.
  if (tracked_ && marked_ > 0) {
    place_.position = fetched_->chunk->positionAfter(fetched_->recordsBefore + records);
  }
}

void PartitionReader::locate() {
  if (marked_ == 0) return;
  std::optional<std::string> position = readPast(readerAt(place_.position), marked_, chain_);
  if (!position) {
    throw StateError("partition " + place_.name + " of the input shrank while it was being read");
  }
  place_.position = std::move(*position);
}

}  // namespace weir::detail
