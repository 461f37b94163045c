#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <span>

#include "runtime/source/partition_reader.h"
#include "runtime/time/time_follower.h"

namespace weir::detail {

/// Submits the tuples of a source's partitions, in one of two orders.
class SourceReader {
 public:
  struct Parts {
    const Chain& chain;
    std::deque<PartitionReader>& partitions;
    Counter& skipped;
    /// Whether a partition can be closed and opened again where it was.
    bool reopens = false;
  };

  explicit SourceReader(const Parts& parts)
      : chain_(parts.chain), partitions_(parts.partitions), skipped_(parts.skipped) {}
  virtual ~SourceReader() = default;

  /// Submits the next batch. False at the end.
  virtual bool step() = 0;

  /// Makes the partitions' state, and the counters of tuples, say what has been submitted.
  virtual void mark() = 0;

 protected:
  /// Counts a batch's tuples for the ports that they bypassed.
  void count(const FetchedBatch& fetched) const {
    for (std::size_t i = 0; i < fetched.counts.size(); ++i) {
      chain_.count(i, static_cast<std::int64_t>(fetched.counts[i]));
    }
  }

  void reject(std::span<const BadRow> rows) const {
    if (rows.empty()) return;
    skipped_.add(std::ssize(rows));
    chain_.source->submit(1, RawBatch{rows.data(), rows.size()});
  }

  const Chain& chain() const { return chain_; }
  std::deque<PartitionReader>& partitions() const { return partitions_; }

 private:
  const Chain& chain_;
  std::deque<PartitionReader>& partitions_;
  Counter& skipped_;
};

/// Reads the partitions in turn.
std::unique_ptr<SourceReader> makeSequenceReader(const SourceReader::Parts& parts);

/// How a merge learns its tuples' times. If neither is set, the chain ends with the stage that
/// assigns them.
struct MergeRules {
  /// The chain is a `ProbingStage` for this route.
  const TimeRoute* route = nullptr;
  /// The chain is empty, and the times are known only once the tuples have been sent.
  TimeFollower* follower = nullptr;
  /// With a route that is an estimate: the source's plan, if that lets it see the real times too.
  const SourcePlan* checkedBy = nullptr;
};

/// Merges them by watermark.
std::unique_ptr<SourceReader> makeMergeReader(const SourceReader::Parts& parts,
                                              const MergeRules& rules);

}  // namespace weir::detail
