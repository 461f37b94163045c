#pragma once

// What a `ChunkSource` saves. This is a released format: a change needs a new number, and code to
// read the old one. Its `Checkpoint` holds these values:
//
//   uint32          the number of the format, 1
//   list<PartitionState>  the input's partitions in order, then those that had ended and have since
//   gone list<string>    if the input has `identities`, that of each partition. Release 0.1 saved
//   none list<SavedGuard>  if the jump guard of any partition has suspects, that of each
//   `PartitionState` list<optional<SavedGuard>>  if any `PartitionState` has an `actualGuard`, that
//   of each
//
// The names, types and order of the members of `PartitionState` are part of it. A position is its
// reader's: see weir/operators/detail/generator.h for a generator's and io/text/text_position.h for
// a file's. A source with a caveat saves nothing at all.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/time/jump_guard.h"
#include "weir/core/checkpoint.h"
#include "weir/runtime/chunk_source.h"

namespace weir::detail {

/// How far one partition has been read.
struct PartitionState {
  /// From `ChunkInput::names`, or else the partition's number in decimal.
  std::string name;
  /// After the last record of which everything has been passed on. Empty before the first.
  std::string position;
  bool ended = false;
  /// How many tuples of the next record have been passed on: a merge may stop among those that a
  /// `flatMap` makes of one. They are counted where they get their event time.
  std::uint64_t remainder = 0;
  /// In a merge, the partition's own watermark.
  Timestamp watermark = minTime;
  /// In a merge, the watermark after the first tuple, which is when the partition is opened. It is
  /// known only if `version`, the reader's, is not empty, and holds while that stays the same.
  Timestamp firstWatermark = minTime;
  std::string version;
  /// In a merge, if it has suspects. It is saved apart.
  SavedGuard guard;
  /// In a merge by estimate, the guard of the real times if that differs. It is saved apart too.
  std::optional<SavedGuard> actualGuard;

  bool started() const { return !position.empty() || remainder > 0; }
};
WEIR_FIELDS(PartitionState, name, position, ended, remainder, watermark, firstWatermark, version);

struct SourceState {
  /// At the beginning of `input`.
  explicit SourceState(const ChunkInput& input);

  /// Matches what was saved to the partitions that `input` has now, by identity and then by name.
  /// Throws `StateError` if one that had not ended is gone.
  SourceState(const ChunkInput& input, Checkpoint& saved);

  void save(const ChunkInput& input, Checkpoint& checkpoint) const;

  std::vector<PartitionState> partitions;
  /// Remembered so that a file that comes back is not read twice.
  std::vector<PartitionState> gone;
};

}  // namespace weir::detail
