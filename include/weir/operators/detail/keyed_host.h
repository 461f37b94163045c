#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/core/detail/keyed_tables.h"
#include "weir/core/detail/sharding.h"
#include "weir/core/key.h"
#include "weir/runtime/detail/tuple_buffer.h"
#include "weir/runtime/operator_context.h"

namespace weir::detail {

/// Where a shard puts its results.
class ShardOutput {
 public:
  /// With `direct`, the shard is the only one, and its results go straight to that operator.
  ShardOutput(std::span<const TupleType* const> types, OperatorContext* direct, bool marksFirings);

  /// Of the results that are added from now on: their rank, and the watermark ahead of them.
  void begin(const ResultRank& rank, Timestamp watermark) {
    if (marksFirings_) [[unlikely]] {
      noteFiring(rank.firesWith(rank_));
    }
    rank_.major = rank.major;
    rank_.minor = rank.minor;
    rank_.tie = rank.tie;
    watermark_ = watermark;
  }
  Timestamp watermark() const { return watermark_; }

  /// The caller assigns the result.
  void* add(std::size_t port, Timestamp time) {
    Port& own = ports_[port];
    const std::size_t index = claim(own, time);
    return own.results.at(index);
  }

  /// To the first port. A batch that this fills leaves at once.
  template <class T>
  void put(Timestamp time, T&& result) {
    Port& own = ports_.front();
    const std::size_t index = claim(own, time);
    own.results.tuples<std::decay_t<T>>()[index] = std::forward<T>(result);
    if (index + 1 >= batchSize_) [[unlikely]] {
      flush();
    }
  }

  /// Likewise, for a result that `assign` makes in its place.
  void fill(Timestamp time, const auto& assign) {
    assign(add(0, time));
    if (ports_.front().results.size >= batchSize_) flush();
  }

  /// Submits the results so far, if the shard is the only one.
  void flush();

 private:
  friend class KeyedHost;

  struct Port {
    TupleBuffer results;
    /// With several shards, one for each result that there is room for.
    std::vector<ResultRank> ranks;
    std::size_t room = 0;
  };

  std::size_t claim(Port& port, Timestamp time) {
    TupleBuffer& buffer = port.results;
    if (buffer.size >= port.room) [[unlikely]] {
      makeRoom(port);
    }
    const std::size_t index = buffer.size++;
    buffer.times()[index] = time;
    buffer.watermarks()[index] = buffer.after = std::max(buffer.after, watermark_);
    if (direct_ == nullptr) port.ranks[index] = rank_;
    return index;
  }

  void makeRoom(Port& port);
  void noteFiring(bool goesOn);
  /// Submits the results so far, and the marker that they are owed.
  void endFiring();

  std::vector<Port> ports_;
  OperatorContext* direct_;
  std::size_t batchSize_;
  bool marksFirings_, isFiring_ = false;
  ResultRank rank_;
  Timestamp watermark_ = minTime;
};

/// The keys of some key groups, with their state and logic. It has no thread, clock or I/O.
class KeyedShard {
 public:
  virtual ~KeyedShard() = default;

  /// Takes its own tuples of the input in hand, and then `watermark`.
  virtual void process(OwnTuples own, Timestamp watermark, ShardOutput& out) = 0;
  virtual void advanceClock(Timestamp now, ShardOutput& out) = 0;

  /// Nothing happens before the watermark, or the clock, has reached this.
  virtual Timestamp nextDue() const = 0;
  virtual Timestamp nextTimer() const = 0;
  virtual std::size_t openCount() const = 0;
  /// About how many results come at `nextDue`, if that is known.
  virtual std::size_t dueCount() const { return 0; }

  virtual void save(std::vector<KeyedTable>& tables) = 0;
  virtual void load(const std::vector<KeyedTable>& tables, std::size_t group) = 0;
};

/// Runs an operator's shards on the job's threads, and submits their results in the order that a
/// single shard would give.
class KeyedHost {
 public:
  using MakeShard = std::function<std::unique_ptr<KeyedShard>()>;

  /// What the shards' timers are set on.
  enum class Clock : std::uint8_t { None, Wall, Running };

  struct Options {
    /// There is one shard until `spread` is called.
    bool startsAlone = false;
    /// A window marker follows the results that fire together. There must be only one output.
    bool marksFirings = false;
    Clock clock = Clock::None;
  };

  /// The shards' results leave by the operator's first ports, which have these types.
  KeyedHost(OperatorContext& op, std::vector<const TupleType*> outputs, MakeShard makeShard,
            const Options& options);

  /// Makes new shards. The job must have started.
  void clear();
  /// Makes a new shard for each thread. Returns the lone one, whose keys the caller must move.
  std::unique_ptr<KeyedShard> spread();

  std::size_t shardCount() const { return shares_.size(); }
  bool hasManyShards() const { return shares_.size() > 1; }
  KeyedShard& shardAt(std::size_t index) const { return *shares_[index].shard; }

  /// For input of `size` tuples, which the shards know where to find. `hashes` are of their keys,
  /// and are needed only if it `hasManyShards`.
  void process(std::size_t size, std::span<const std::uint64_t> hashes, Timestamp watermark);
  void advanceClock(Timestamp now);
  /// With many shards: has each add the first of some results that fire together, and submits
  /// those.
  void runPart(const std::function<void(std::size_t shard, ShardOutput& out)>& task);

  Timestamp nextDue() const;
  OpenWindows open() const;

  /// `empty` has the names and types of the shards' tables.
  void save(KeyedTables empty, Checkpoint& checkpoint);
  /// Makes new shards that hold what was saved, on any number of threads.
  void load(const KeyedTables& saved);

 private:
  struct alignas(64) Share {
    std::unique_ptr<KeyedShard> shard;
    ShardOutput out;
    /// Its own tuples are the first `count`.
    std::vector<std::uint32_t> indexes;
    std::size_t count = 0;
  };

  void makeShards(std::size_t count);
  void shareOut(std::span<const std::uint64_t> hashes);
  /// About how many results the watermark will give.
  std::size_t workAt(Timestamp watermark) const;
  /// `work` is about how many tuples' worth there is to do.
  void run(std::size_t work, const std::function<void(Share&)>& task);
  /// Unless `isWhole`, the last firing goes on.
  void mergeResults(std::size_t port, bool isWhole);
  void setTimer();

  OperatorContext& op_;
  std::vector<const TupleType*> outputs_;
  MakeShard makeShard_;
  Options options_;
  std::vector<Share> shares_;
  std::vector<TupleBuffer> merged_;
};

}  // namespace weir::detail
