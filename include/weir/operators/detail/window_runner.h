#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "weir/operators/detail/keyed_host.h"
#include "weir/operators/detail/late_blame.h"
#include "weir/window/detail/shard.h"

namespace weir::detail {

/// A shard of event-time windows as a `KeyedHost` runs it. A typed class adds the hot functions.
class WindowShard : public KeyedShard {
 public:
  explicit WindowShard(const RawBatch& input) : input_(input) {}
  ~WindowShard() override;

  virtual WindowState& state() const = 0;
  /// If its state has a `birthAfter`.
  virtual void firePart(Arrival birth, ShardOutput& out) = 0;

  // With these, it is most of the `Out` that its windows need.
  void late(std::size_t index);
  void unflushed(std::int64_t tuples) { unflushed_ += tuples; }

 protected:
  /// The input in hand.
  const RawBatch& input_;

 private:
  friend class WindowRunner;

  Timestamp nextDue() const final;
  Timestamp nextTimer() const final;
  std::size_t openCount() const final;
  std::size_t dueCount() const final;
  void save(std::vector<KeyedTable>& tables) final;
  void load(const std::vector<KeyedTable>& tables, std::size_t group) final;

  std::vector<std::size_t> late_;
  std::int64_t unflushed_ = 0;
};

/// All that an event-time window in a job does without knowing its types.
class WindowRunner : public StateHandler {
 public:
  struct Plan {
    const TupleType* input;
    const TupleType* output;
    /// The keys and aggregates in words.
    std::string contents;
    /// A window marker follows the results that fire together.
    bool punctuate;
    bool hasKeys, usesClock, firesInSteps;
  };

  ~WindowRunner() override;

  std::string describeState() const override;
  std::string describeOtherForm() const override;
  void checkpoint(Checkpoint& checkpoint) override;
  /// The state may come from any number of threads.
  void reset(Checkpoint& checkpoint) override;
  void resetToInitialState() override;

 protected:
  WindowRunner(OperatorContext& op, Plan plan);

  virtual std::unique_ptr<WindowShard> makeShard(const RawBatch& input) const = 0;
  virtual void hashKeys(const RawBatch& batch, std::uint64_t* hashes) const = 0;

  /// Returns the indexes of the late tuples, in order.
  std::span<const std::size_t> takeBatch(const RawBatch& batch);
  void takeWatermark(Timestamp watermark);
  void takeClock();
  void takePunctuation(Punctuation punctuation);

  OpenWindows open() const { return host_.open(); }
  /// The operator must declare it.
  StateHandler& blame() { return blame_; }

 private:
  WindowShard& shardAt(std::size_t index) const;
  WindowProgress progress() const;
  void forEachShard(const std::function<void(WindowState&)>& task);

  void insert(const RawBatch& batch);
  void fireInSteps(Timestamp watermark);
  /// Fires all but the last part of the window that is due then.
  void fireInParts(Timestamp due);
  /// `first` is the index of the part's first tuple in its batch.
  void run(const RawBatch& part, std::size_t first = 0);
  void collect(std::size_t first);
  void spread();

  OperatorContext& op_;
  Plan plan_;
  KeyedHost host_;
  Counter& lateCount_;
  LateBlame blame_;

  /// Where new shards start.
  WindowProgress start_;
  /// What the shards have been told.
  Timestamp watermark_ = minTime;
  RawBatch input_;
  std::vector<std::uint64_t> hashes_;
  std::vector<std::size_t> late_;
};

}  // namespace weir::detail
