#include "runtime/sparing_feed.h"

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

class SparingFeed final : public Feed {
 public:
  SparingFeed(ReaderAt open, std::string position, const Chain& chain, std::size_t partitions)
      : open_(std::move(open)),
        position_(std::move(position)),
        chain_(chain),
        share_(std::max(pieceTuplesMin, sharedTuples / partitions)) {}

  Piece* next() override {
    if (!held_ && passed_ >= manyRecords) {
      held_ = makeSerialFeed(open_(position_), chain_, pieceTuplesMax / 2);
      piece_.reset();
    }
    return held_ ? held_->next() : readOnce();
  }

  const ChunkReader& reader() const override { return held_ ? held_->reader() : *spent_; }

 private:
  /// The first pieces of all partitions hold about this many tuples together.
  static constexpr std::size_t sharedTuples = std::size_t{1} << 18;
  static constexpr std::size_t pieceTuplesMin = 32, pieceTuplesMax = 2048;
  /// So many records outweigh a reader, and a compressed file would have to pass them each time.
  static constexpr std::size_t manyRecords = 32 * pieceTuplesMax;

  Piece* readOnce() {
    std::unique_ptr<ChunkReader> reader = open_(position_);
    std::unique_ptr<Chunk> chunk = reader->next();
    if (!chunk) {
      spent_ = std::move(reader);
      return nullptr;
    }
    const std::size_t limit = std::min(std::max(share_, 3 * passed_), pieceTuplesMax);
    // A buffer that is used again would double past the limit.
    Piece& piece = piece_.emplace(chain_);
    piece.chunk = std::move(chunk);
    piece.fill(chain_, limit);
    chunk = std::exchange(piece.chunk, nullptr);
    piece.chunk = std::make_unique<ClosedChunk>(open_, position_, chain_);
    position_ = piece.tuples() < limit ? reader->position() : chunk->positionAfter(piece.records());
    passed_ += piece.records();
    return &piece;
  }

  ReaderAt open_;
  /// Where the next piece starts.
  std::string position_;
  const Chain& chain_;
  /// The size of the first piece.
  std::size_t share_;
  std::size_t passed_ = 0;
  std::optional<Piece> piece_;
  std::unique_ptr<Feed> held_;
  std::unique_ptr<ChunkReader> spent_;
};

}  // namespace

std::unique_ptr<Feed> makeSparingFeed(ReaderAt open, std::string position, const Chain& chain,
                                      std::size_t partitions) {
  return std::make_unique<SparingFeed>(std::move(open), std::move(position), chain, partitions);
}

}  // namespace weir::detail
