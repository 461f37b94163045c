#include <algorithm>
#include <set>
#include <utility>

#include "runtime/execution.h"
#include "runtime/feed.h"
#include "runtime/topology.h"
#include "weir/runtime/chunk_source.h"

namespace weir::detail {
namespace {

/// The pure stages that follow the source in a straight line, perhaps only up to the first that
/// assigns event time.
Chain chainFrom(Node& source, bool untilTimed) {
  Chain chain{&source};
  // The stages belong to the lane, and live input is read on another thread.
  if (source.submitsFromThreads()) return chain;
  for (const Node* node = &source; node->outputs[0].edges.size() == 1;) {
    Node* next = node->outputs[0].edges[0]->to;
    const auto* stage = dynamic_cast<const RawStage*>(&next->op());
    if (stage == nullptr || !stage->pure() || next->inputs[0].edges.size() != 1) break;
    chain.links.push_back({next, stage});
    if (untilTimed && next->outputs[0].timed) break;
    node = next;
  }
  return chain;
}

/// What reading partitions in turn and merging them have in common.
class Pump : public ChunkPump {
 public:
  Pump(Chain chain, const ChunkInput& input, Counter& skipped)
      : chain_(std::move(chain)), input_(input), skipped_(skipped) {}

 protected:
  Execution& execution() const { return chain_.source->execution(); }
  std::size_t partitions() const { return input_.partitions; }
  Output& output() const { return chain_.links.back().node->outputs[0]; }

  std::unique_ptr<Feed> openSerially(std::size_t partition) const {
    return makeSerialFeed(input_.open(partition), chain_, execution().batchSize());
  }

  std::unique_ptr<Feed> open(std::size_t partition, std::size_t chunksPerThread) const {
    if (execution().threads() == 1 || input_.interrupt) return openSerially(partition);
    return makeParallelFeed(input_.open(partition), chain_, execution().workers(),
                            chunksPerThread * execution().threads());
  }

  /// Counts a piece's tuples for the ports that they bypassed, and submits its bad rows.
  void account(const Piece& piece) const {
    Node* producer = chain_.source;
    for (std::size_t i = 0; i < chain_.links.size(); ++i) {
      const auto count = static_cast<std::int64_t>(piece.counts[i]);
      producer->outputs[0].tuples.add(count);
      producer = chain_.links[i].node;
      producer->inputs[0].tuples->add(count);
    }
    if (piece.badRows.empty()) return;
    skipped_.add(std::ssize(piece.badRows));
    chain_.source->submit(1, RawBatch{piece.badRows.data(), piece.badRows.size()});
  }

  void submit(const RawBatch& batch) const {
    if (chain_.links.empty()) return chain_.source->submit(0, batch);
    output().receive(batch, false);
  }

 private:
  Chain chain_;
  const ChunkInput& input_;
  Counter& skipped_;
};

class SequencePump final : public Pump {
 public:
  using Pump::Pump;

  bool step() override {
    if (!feed_) {
      if (partition_ == partitions()) return false;
      feed_ = open(partition_++, 4);
    }
    const Piece* piece = feed_->next();
    if (piece == nullptr) {
      feed_.reset();
      return true;
    }
    account(*piece);
    submit(piece->result);
    if (piece->error) std::rethrow_exception(piece->error);
    return true;
  }

 private:
  std::size_t partition_ = 0;
  std::unique_ptr<Feed> feed_;
};

/// Always takes the tuple that leaves its partition with the least watermark. A partition is open
/// only from its first tuple's turn to its last, so files that follow each other are read singly.
class MergePump final : public Pump {
 public:
  MergePump(Chain chain, const ChunkInput& input, Counter& skipped)
      : Pump(std::move(chain), input, skipped), cursors_(partitions()), merged_(*output().type) {}

  bool step() override {
    if (probed_ < partitions()) {
      queue_.emplace(firstWatermark(probed_), probed_);
      ++probed_;
      return true;
    }
    merged_.clear();
    std::exception_ptr error;
    // Each new piece ends a step too, or a long run of filtered rows would hold the lane.
    for (bool more = true; more && !queue_.empty() && merged_.size < execution().batchSize();) {
      const std::size_t partition = queue_.extract(queue_.begin()).value().second;
      Cursor& cursor = cursors_[partition];
      if (cursor.spent()) {
        more = false;
        error = refill(partition);
      } else {
        takeRun(partition);
      }
      if (cursor.feed) queue_.emplace(cursor.nextWatermark(), partition);
    }
    submit(merged_.view());
    if (error) std::rethrow_exception(error);
    return !queue_.empty();
  }

 private:
  struct Cursor {
    std::unique_ptr<Feed> feed;
    const Piece* piece = nullptr;
    std::size_t index = 0;
    /// The partition's own watermark.
    Timestamp watermark = minTime;

    bool spent() const { return piece == nullptr || index == piece->result.size; }

    /// The watermark after the next tuple, as far as it is known.
    Timestamp nextWatermark() const {
      if (spent()) return watermark;
      const RawBatch& batch = piece->result;
      return std::max(watermark, batch.timeline.slice(index, index + 1, batch.size).after);
    }
  };

  Timestamp firstWatermark(std::size_t partition) const {
    const std::unique_ptr<Feed> feed = openSerially(partition);
    while (const Piece* piece = feed->next()) {
      if (piece->result.size > 0) return Cursor{.piece = piece}.nextWatermark();
      if (piece->error) break;
    }
    return minTime;
  }

  std::exception_ptr refill(std::size_t partition) {
    Cursor& cursor = cursors_[partition];
    if (cursor.piece != nullptr && cursor.piece->error) return cursor.piece->error;
    try {
      if (!cursor.feed) {
        // Many open partitions would each hold their chunks in memory.
        cursor.feed = ++open_ <= 4 ? open(partition, 2) : openSerially(partition);
      }
      cursor.piece = cursor.feed->next();
    } catch (...) {
      return std::current_exception();
    }
    cursor.index = 0;
    if (cursor.piece != nullptr) {
      account(*cursor.piece);
    } else {
      cursor.feed.reset();
      --open_;
    }
    return nullptr;
  }

  /// Takes tuples from one partition until it is another's turn.
  void takeRun(std::size_t partition) {
    Cursor& cursor = cursors_[partition];
    const std::size_t begin = cursor.index;
    do {
      cursor.watermark = cursor.nextWatermark();
      ++cursor.index;
    } while (!cursor.spent() &&
             (queue_.empty() || std::pair(cursor.nextWatermark(), partition) < *queue_.begin()));
    merged_.append(cursor.piece->result.slice(merged_.type(), begin, cursor.index));
  }

  std::vector<Cursor> cursors_;
  std::set<std::pair<Timestamp, std::size_t>> queue_;
  std::size_t probed_ = 0, open_ = 0;
  TupleBuffer merged_;
};

}  // namespace

std::unique_ptr<ChunkPump> makeChunkPump(OperatorBase& source, const ChunkInput& input,
                                         Counter& skipped) {
  Node& node = Dispatch::nodeOf(source);
  if (input.partitions > 1) {
    Chain chain = chainFrom(node, true);
    if (!chain.links.empty() && chain.links.back().node->outputs[0].timed) {
      return std::make_unique<MergePump>(std::move(chain), input, skipped);
    }
    if (nearestTimedOutput(node) != nullptr) {
      node.execution().warn(
          node.name +
          ": its files are read in turn, not merged by time, so one that overlaps "
          "an earlier one has late rows; to merge them, let only pure map, filter "
          "and flatMap steps, with no second consumer, come before eventTime");
    }
  }
  return std::make_unique<SequencePump>(chainFrom(node, false), input, skipped);
}

}  // namespace weir::detail
