#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <span>

#include "runtime/partition.h"
#include "runtime/time/time_follower.h"

namespace weir::detail {

/// Submits the tuples of a source's partitions, in one of two orders.
class Pump {
 public:
  struct Parts {
    const Chain& chain;
    std::deque<Partition>& partitions;
    Counter& skipped;
    /// Whether a partition can be closed and opened again where it was.
    bool reopens = false;
  };

  explicit Pump(const Parts& parts)
      : chain_(parts.chain), partitions_(parts.partitions), skipped_(parts.skipped) {}
  virtual ~Pump() = default;

  /// Submits the next batch. False at the end.
  virtual bool step() = 0;

  /// Makes the partitions' progress, and the counters of tuples, say what has been submitted.
  virtual void mark() = 0;

 protected:
  /// Counts a piece's tuples for the ports that they bypassed.
  void count(const Piece& piece) const {
    for (std::size_t i = 0; i < piece.counts.size(); ++i) {
      chain_.count(i, static_cast<std::int64_t>(piece.counts[i]));
    }
  }

  void reject(std::span<const BadRow> rows) const {
    if (rows.empty()) return;
    skipped_.add(std::ssize(rows));
    chain_.source->submit(1, RawBatch{rows.data(), rows.size()});
  }

  const Chain& chain() const { return chain_; }
  std::deque<Partition>& partitions() const { return partitions_; }

 private:
  const Chain& chain_;
  std::deque<Partition>& partitions_;
  Counter& skipped_;
};

/// Reads the partitions in turn.
std::unique_ptr<Pump> makeSequencePump(const Pump::Parts& parts);

/// How a merge learns its tuples' times. If neither is set, the chain ends with the stage that
/// assigns them.
struct MergeRules {
  /// The chain is a `ProbingStage` for this route.
  const TimeRoute* route = nullptr;
  /// The chain is empty, and the times are known only once the tuples have been sent.
  TimeFollower* follower = nullptr;
};

/// Merges them by watermark.
std::unique_ptr<Pump> makeMergePump(const Pump::Parts& parts, const MergeRules& rules);

}  // namespace weir::detail
