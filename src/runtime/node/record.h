#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "runtime/time/jump_guard.h"
#include "store/store.h"
#include "weir/core/checkpoint.h"
#include "weir/core/time.h"

namespace weir::detail {

class Node;

struct PortRecord {
  bool closed = false;
  std::int64_t tuples = 0;
  /// Of an output.
  Timestamp watermark = minTime;
  /// Of one that has a `Stamper`. It is the last value of the part, and only if it has suspects.
  SavedGuard guard;
};
WEIR_FIELDS(PortRecord, closed, tuples, watermark);

/// The runtime's own state for an operator. It is the first part of an `OperatorState`, and so a
/// stored format.
struct NodeRecord {
  /// Of the region in which it was saved.
  std::uint64_t shape = 0;
  Timestamp time, inputWatermark, outputWatermark, timer;
  std::vector<PortRecord> inputs, outputs;
  std::map<std::string, std::int64_t> counters;

  /// The operator's running time at the cut. It is a second value of the part, and may be absent.
  std::optional<Timestamp> runningTime;
  /// Of its submission values, which may be secrets. It is a third value, and may be absent.
  std::optional<std::uint64_t> valuesHash;
};
WEIR_FIELDS(NodeRecord, shape, time, inputWatermark, outputWatermark, timer, inputs, outputs,
            counters);

NodeRecord recordOf(const OperatorState& state);

/// An operator's state as it leaves its lane.
struct Snapshot {
  Node* node = nullptr;
  OperatorState state;
  /// The parts that non-blocking handlers have yet to write.
  std::vector<std::pair<std::size_t, StateHandler*>> deferred;
  /// The latest reset of its region.
  std::int64_t lastReset = 0;
};

}  // namespace weir::detail
