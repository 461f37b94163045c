#include "runtime/source/sparing_fetcher.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace weir::detail {
namespace {

/// Stands in for a chunk whose reader has been closed.
class ClosedChunk final : public Chunk {
 public:
  ClosedChunk(const ReaderAt& open, std::string start, const Chain& chain)
      : open_(open), start_(std::move(start)), chain_(chain), position_(start_) {}

  std::size_t read(void* /*tuples*/, std::size_t /*capacity*/) override { return 0; }

  std::string positionAfter(std::size_t records) const override {
    if (records == records_) return position_;
    std::optional<std::string> found = readPast(open_(start_), records, chain_);
    if (!found) throw StateError("a partition of the input shrank while it was being read");
    records_ = records;
    position_ = std::move(*found);
    return position_;
  }

 private:
  const ReaderAt& open_;
  std::string start_;
  const Chain& chain_;
  /// The last answer, since most partitions have not moved from one cut to the next.
  mutable std::size_t records_ = 0;
  mutable std::string position_;
};

class SparingFetcher final : public Fetcher {
 public:
  SparingFetcher(ReaderAt open, std::string position, const Chain& chain, std::size_t partitions)
      : open_(std::move(open)),
        position_(std::move(position)),
        chain_(chain),
        share_(std::max(batchTuplesMin, sharedTuples / partitions)) {}

  FetchedBatch* next() override {
    if (!held_ && passed_ >= manyRecords) {
      held_ = makeSerialFetcher(open_(position_), chain_, batchTuplesMax / 2);
      fetched_.reset();
    }
    return held_ ? held_->next() : readOnce();
  }

  const ChunkReader& reader() const override { return held_ ? held_->reader() : *spent_; }

 private:
  /// The first batches of all partitions hold about this many tuples together.
  static constexpr std::size_t sharedTuples = std::size_t{1} << 18;
  static constexpr std::size_t batchTuplesMin = 32, batchTuplesMax = 2048;
  /// So many records outweigh a reader, and a compressed file would have to pass them each time.
  static constexpr std::size_t manyRecords = 32 * batchTuplesMax;

  FetchedBatch* readOnce() {
    std::unique_ptr<ChunkReader> reader = open_(position_);
    std::unique_ptr<Chunk> chunk = reader->next();
    if (!chunk) {
      spent_ = std::move(reader);
      return nullptr;
    }
    const std::size_t limit = std::min(std::max(share_, 3 * passed_), batchTuplesMax);
    // A buffer that is used again would double past the limit.
    FetchedBatch& fetched = fetched_.emplace(chain_);
    fetched.chunk = std::move(chunk);
    fetched.fill(chain_, limit);
    chunk = std::exchange(fetched.chunk, nullptr);
    fetched.chunk = std::make_unique<ClosedChunk>(open_, position_, chain_);
    position_ =
        fetched.tuples() < limit ? reader->position() : chunk->positionAfter(fetched.records());
    passed_ += fetched.records();
    return &fetched;
  }

  ReaderAt open_;
  /// Where the next batch starts.
  std::string position_;
  const Chain& chain_;
  /// The size of the first batch.
  std::size_t share_;
  std::size_t passed_ = 0;
  std::optional<FetchedBatch> fetched_;
  std::unique_ptr<Fetcher> held_;
  std::unique_ptr<ChunkReader> spent_;
};

}  // namespace

std::unique_ptr<Fetcher> makeSparingFetcher(ReaderAt open, std::string position, const Chain& chain,
                                            std::size_t partitions) {
  return std::make_unique<SparingFetcher>(std::move(open), std::move(position), chain, partitions);
}

}  // namespace weir::detail
