#include "runtime/feed.h"

#include <algorithm>
#include <utility>

#include "runtime/execution.h"

namespace weir::detail {

Piece::Piece(const Chain& chain) : counts(chain.links.size()) {
  buffers.emplace_back(*chain.source->outputs[0].type);
  for (const Chain::Link& link : chain.links) buffers.emplace_back(*link.node->outputs[0].type);
}

void Piece::fill(Chunk& chunk, const Chain& chain, std::size_t limit) {
  constexpr std::size_t growth = 512;
  TupleBuffer& read = buffers.front();
  read.clear();
  try {
    for (std::size_t count = 1; count > 0 && read.size < limit; read.size += count) {
      if (read.size == read.capacity()) read.reserve(std::min(limit, read.size + growth));
      count = chunk.read(read.at(read.size), std::min(limit, read.capacity()) - read.size);
    }
  } catch (...) {
    error = std::current_exception();
  }
  badRows = std::exchange(chunk.badRows, {});

  result = read.view();
  for (std::size_t i = 0; i < chain.links.size(); ++i) {
    counts[i] = result.size;
    try {
      result = chain.links[i].stage->applyRaw(result, buffers[i + 1]);
    } catch (...) {
      error = std::make_exception_ptr(Blamed{chain.links[i].node->name, std::current_exception()});
      result = {};
      return;
    }
  }
}

namespace {

class SerialFeed final : public Feed {
 public:
  SerialFeed(std::unique_ptr<ChunkReader> reader, const Chain& chain, std::size_t batchSize)
      : reader_(std::move(reader)), chain_(chain), batchSize_(batchSize), piece_(chain) {}

  Piece* next() override {
    if (!chunk_) chunk_ = reader_->next();
    if (!chunk_) return nullptr;
    piece_.fill(*chunk_, chain_, batchSize_);
    if (piece_.buffers.front().size < batchSize_) chunk_.reset();
    return &piece_;
  }

 private:
  std::unique_ptr<ChunkReader> reader_;
  std::unique_ptr<Chunk> chunk_;
  const Chain& chain_;
  std::size_t batchSize_;
  Piece piece_;
};

class ParallelFeed final : public Feed {
 public:
  ParallelFeed(std::unique_ptr<ChunkReader> reader, const Chain& chain, Workers& workers,
               std::size_t ahead)
      : reader_(std::move(reader)), chain_(chain), workers_(workers) {
    for (std::size_t i = 0; i < ahead; ++i) slots_.emplace_back(chain);
    for (std::size_t i = 0; i < ahead; ++i) request();
  }

  ~ParallelFeed() override {
    ended_ = true;
    workers_.helpUntil([this] { return tasks_ == 0; });
  }

  Piece* next() override {
    if (taken_ > 0) {
      slotOf(taken_ - 1).state = State::Pending;
      request();
    }
    Slot& slot = slotOf(taken_++);
    workers_.helpUntil([&slot] { return slot.state != State::Pending; });
    return slot.state == State::Filled ? &slot.piece : nullptr;
  }

 private:
  enum class State { Pending, Filled, PastEnd };
  struct Slot {
    explicit Slot(const Chain& chain) : piece(chain) {}
    Piece piece;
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
      const std::unique_ptr<Chunk> chunk = ended_ ? nullptr : reader_->next();
      if (!chunk) ended_ = true;
      lock.unlock();
      if (chunk) {
        slot.piece.fill(*chunk, chain_, SIZE_MAX);
      } else {
        state = State::PastEnd;
      }
    } catch (...) {
      ended_ = true;
      slot.piece = Piece(chain_);
      slot.piece.error = std::current_exception();
    }
    slot.state = state;
  }

  std::unique_ptr<ChunkReader> reader_;
  const Chain& chain_;
  Workers& workers_;
  std::deque<Slot> slots_;
  std::size_t taken_ = 0;

  std::mutex cutting_;
  std::size_t cut_ = 0;
  std::atomic<bool> ended_ = false;
  std::atomic<std::size_t> tasks_ = 0;
};

}  // namespace

std::unique_ptr<Feed> makeSerialFeed(std::unique_ptr<ChunkReader> reader, const Chain& chain,
                                     std::size_t batchSize) {
  return std::make_unique<SerialFeed>(std::move(reader), chain, batchSize);
}

std::unique_ptr<Feed> makeParallelFeed(std::unique_ptr<ChunkReader> reader, const Chain& chain,
                                       Workers& workers, std::size_t ahead) {
  return std::make_unique<ParallelFeed>(std::move(reader), chain, workers, ahead);
}

}  // namespace weir::detail
