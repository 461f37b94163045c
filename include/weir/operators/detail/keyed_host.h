#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "weir/core/detail/keyed_tables.h"
#include "weir/core/key.h"
#include "weir/runtime/detail/tuple_buffer.h"
#include "weir/runtime/operator_context.h"

namespace weir::detail {

/// A result's place in its stream. It does not depend on how keys are shared out, so merging the
/// shards' results by it gives the order of a single shard.
struct ResultRank {
  std::int64_t major = 0, minor = 0;
  std::uint64_t tie = 0;

  auto operator<=>(const ResultRank&) const = default;
};

/// Where a shard puts its results.
class ShardOutput {
 public:
  /// With `direct`, the shard is the only one, and its results go straight to that operator.
  ShardOutput(std::span<const TupleType* const> types, OperatorContext* direct);

  /// Of the results that are added from now on: their rank, and the watermark ahead of them.
  ResultRank rank;
  Timestamp watermark = minTime;

  /// The caller assigns the result.
  void* add(std::size_t port, Timestamp time) {
    Port& own = ports_[port];
    TupleBuffer& buffer = own.results;
    if (buffer.size == buffer.capacity()) makeRoom(port);
    if (direct_ == nullptr) own.ranks.push_back(rank);
    buffer.times()[buffer.size] = time;
    buffer.after = buffer.watermarks()[buffer.size] = watermark;
    return buffer.at(buffer.size++);
  }

  /// Submits the results so far, if the shard is the only one.
  void flush();

 private:
  friend class KeyedHost;

  struct Port {
    TupleBuffer results;
    std::vector<ResultRank> ranks;
  };

  void makeRoom(std::size_t port);

  std::vector<Port> ports_;
  OperatorContext* direct_;
};

/// The keys of some key groups, with their state and logic. It has no thread, clock or I/O.
class KeyedShard {
 public:
  virtual ~KeyedShard() = default;

  /// Takes its own tuples of the input in hand, whose places are `indexes`, and then `watermark`.
  virtual void process(std::span<const std::uint32_t> indexes, Timestamp watermark,
                       ShardOutput& out) = 0;
  /// `now` is on the operator's running time.
  virtual void advanceClock(Timestamp now, ShardOutput& out) = 0;

  /// Nothing happens before the watermark, or the clock, has reached this.
  virtual Timestamp nextDue() const = 0;
  virtual Timestamp nextTimer() const = 0;
  virtual std::size_t openCount() const = 0;

  virtual void save(std::vector<KeyedTable>& tables) = 0;
  virtual void load(const std::vector<KeyedTable>& tables, std::size_t group) = 0;
};

/// Runs an operator's shards on the job's threads, and submits their results in the order that a
/// single shard would give.
class KeyedHost {
 public:
  using MakeShard = std::function<std::unique_ptr<KeyedShard>()>;

  /// The shards' results leave by the operator's first ports, which have these types.
  KeyedHost(OperatorContext& op, std::vector<const TupleType*> outputs, MakeShard makeShard);

  /// Makes new shards. The job must have started.
  void clear();
  bool hasManyShards() const { return shares_.size() > 1; }

  /// For input of `size` tuples, which the shards know where to find. `hashes` are of their keys,
  /// and are needed only if it `hasManyShards`.
  void process(std::size_t size, std::span<const std::uint64_t> hashes, Timestamp watermark);
  void advanceClock(Timestamp now);

  OpenWindows open() const;

  /// `empty` has the names and types of the shards' tables.
  void save(KeyedTables empty, Checkpoint& checkpoint);
  void load(const KeyedTables& empty, Checkpoint& checkpoint);

 private:
  struct alignas(64) Share {
    std::unique_ptr<KeyedShard> shard;
    ShardOutput out;
    std::vector<std::uint32_t> indexes;
  };

  /// `work` is about how many tuples' worth there is to do.
  void run(std::size_t work, const std::function<void(Share&)>& task);
  void mergeResults(std::size_t port);
  void setTimer();

  OperatorContext& op_;
  std::vector<const TupleType*> outputs_;
  MakeShard makeShard_;
  std::vector<Share> shares_;
  std::vector<TupleBuffer> merged_;
};

}  // namespace weir::detail
