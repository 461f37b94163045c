#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "runtime/source/fetched_batch.h"
#include "runtime/time/jump_guard.h"
#include "runtime/time/stray_times.h"

namespace weir::detail {

/// How far a merge has come in one partition. A tuple's *turn* is the watermark that it leaves the
/// partition with. So a suspect goes at once, and does not put off the rest of the partition.
struct MergeCursor {
  const FetchedBatch* fetched = nullptr;
  /// The next of the batch's results, and of its bad rows.
  std::size_t index = 0, badRow = 0;
  /// How many results precede each bad row.
  std::vector<std::size_t> badRowPlaces;
  /// Of the last tuple.
  Timestamp turn = minTime;
  /// Empty if a user's stage makes the watermarks.
  std::optional<JumpGuard> guard;
  /// The first watermark that the guard is going to have. The tuples before that take it as their
  /// turn, or every partition would have to be opened at the start.
  Timestamp firstWatermark = maxTime;
  /// Set in a merge by estimate. Tuples with these times go at once, and move no watermark.
  StrayTimes* strays = nullptr;

  bool spent() const { return fetched == nullptr || index == fetched->result.size; }

  /// `minTime` for a tuple that has no say.
  Timestamp nextClaim() const {
    const RawBatch& batch = fetched->result;
    if (!guard) return batch.timeline.slice(index, index + 1, batch.size).after;
    const Timestamp time = batch.timeline.times[index];
    return strays != nullptr && strays->contains(time, turn) ? minTime : guard->claimOf(time);
  }

  /// Whether the guard has nothing to say of a tuple.
  bool isPlain(Timestamp claim) const { return !guard || guard->trusts(claim) || claim == minTime; }

  /// Of the next tuple, as far as it is known.
  Timestamp nextTurn() const {
    if (spent()) return turn;
    const Timestamp claim = nextClaim();
    if (isPlain(claim)) return std::max(turn, claim);
    const Timestamp after = guard->watermarkAfter(claim);
    return std::max(turn, after != minTime ? after : std::min(claim, firstWatermark));
  }

  void passPlain(Timestamp claim) {
    turn = std::max(turn, claim);
    if (guard) guard->raiseTo(claim);
    ++index;
  }
};

}  // namespace weir::detail
