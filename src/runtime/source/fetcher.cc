#include "runtime/source/fetcher.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <mutex>
#include <utility>

namespace weir::detail {
namespace {

class SerialFetcher final : public Fetcher {
 public:
  SerialFetcher(std::unique_ptr<ChunkReader> reader, const Chain& chain, std::size_t batchSize)
      : reader_(std::move(reader)), chain_(chain), batchSize_(batchSize), fetched_(chain) {}

  FetchedBatch* next() override {
    fetched_.recordsBefore += fetched_.records();
    if (fetched_.tuples() < batchSize_) {
      fetched_.chunk.reset();
      fetched_.chunk = reader_->next();
      fetched_.recordsBefore = 0;
    }
    if (!fetched_.chunk) return nullptr;
    fetched_.fill(chain_, batchSize_);
    return &fetched_;
  }

  const ChunkReader& reader() const override { return *reader_; }

 private:
  std::unique_ptr<ChunkReader> reader_;
  const Chain& chain_;
  std::size_t batchSize_;
  FetchedBatch fetched_;
};

class ParallelFetcher final : public Fetcher {
 public:
  ParallelFetcher(std::unique_ptr<ChunkReader> reader, const Chain& chain, Workers& workers,
                  std::size_t ahead, bool keepChunks)
      : reader_(std::move(reader)), chain_(chain), workers_(workers), keepChunks_(keepChunks) {
    for (std::size_t i = 0; i < ahead; ++i) slots_.emplace_back(chain);
    for (std::size_t i = 0; i < ahead; ++i) request();
  }

  ~ParallelFetcher() override {
    ended_ = true;
    workers_.helpUntil([this] { return tasks_ == 0; });
  }

  FetchedBatch* next() override {
    if (taken_ > 0) {
      slotOf(taken_ - 1).fetched.chunk.reset();
      slotOf(taken_ - 1).state = State::Pending;
      request();
    }
    Slot& slot = slotOf(taken_++);
    workers_.helpUntil([&slot] { return slot.state != State::Pending; });
    return slot.state == State::Filled ? &slot.fetched : nullptr;
  }

  const ChunkReader& reader() const override { return *reader_; }

 private:
  enum class State { Pending, Filled, PastEnd };
  struct Slot {
    explicit Slot(const Chain& chain) : fetched(chain) {}
    FetchedBatch fetched;
    std::atomic<State> state = State::Pending;
  };

  Slot& slotOf(std::size_t chunkNumber) { return slots_[chunkNumber % slots_.size()]; }

  /// There is one task for each free slot, so the chunk that a task cuts always has its slot.
  void request() {
    ++tasks_;
    workers_.post([this] {
      readChunk();
      --tasks_;
    });
  }

  void readChunk() {
    std::unique_lock lock(cutting_);
    Slot& slot = slotOf(cut_++);
    State state = State::Filled;
    try {
      std::unique_ptr<Chunk>& chunk = slot.fetched.chunk;
      chunk = ended_ ? nullptr : reader_->next();
      if (!chunk) ended_ = true;
      lock.unlock();
      if (chunk) {
        slot.fetched.fill(chain_, SIZE_MAX);
        if (!keepChunks_) chunk.reset();
      } else {
        state = State::PastEnd;
      }
    } catch (...) {
      ended_ = true;
      slot.fetched = FetchedBatch(chain_);
      slot.fetched.error = std::current_exception();
    }
    slot.state = state;
  }

  std::unique_ptr<ChunkReader> reader_;
  const Chain& chain_;
  Workers& workers_;
  bool keepChunks_;
  std::deque<Slot> slots_;
  std::size_t taken_ = 0;

  std::mutex cutting_;
  std::size_t cut_ = 0;
  std::atomic<bool> ended_ = false;
  std::atomic<std::size_t> tasks_ = 0;
};

}  // namespace

std::unique_ptr<Fetcher> makeSerialFetcher(std::unique_ptr<ChunkReader> reader, const Chain& chain,
                                           std::size_t batchSize) {
  return std::make_unique<SerialFetcher>(std::move(reader), chain, batchSize);
}

std::unique_ptr<Fetcher> makeParallelFetcher(std::unique_ptr<ChunkReader> reader,
                                             const Chain& chain, Workers& workers,
                                             std::size_t ahead, bool keepChunks) {
  return std::make_unique<ParallelFetcher>(std::move(reader), chain, workers, ahead, keepChunks);
}

std::optional<std::string> readPast(std::unique_ptr<ChunkReader> reader, std::uint64_t records,
                                    const Chain& chain) {
  const Chain bare{chain.source};
  SerialFetcher fetcher(std::move(reader), bare, std::clamp<std::uint64_t>(records, 1, 512));
  for (; const FetchedBatch* fetched = fetcher.next(); records -= fetched->records()) {
    if (records <= fetched->records())
      return fetched->chunk->positionAfter(fetched->recordsBefore + records);
    if (fetched->error) std::rethrow_exception(fetched->error);
  }
  return std::nullopt;
}

}  // namespace weir::detail
