#pragma once

// A look into a running job.

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weir/core/time.h"

namespace weir {

/// Why nothing passes between an operator and the outside.
enum class Wait {
  Quiet,   ///< All is well, and a source has sent all that there is.
  Behind,  ///< A source has more to send.
  Fault,   ///< The other side cannot be reached.
};

/// The windows that an operator holds, or its keys.
struct OpenWindows {
  /// One for each key of each window. Windows that overlap share theirs.
  std::size_t count = 0;
  /// None fires by event time before the watermark reaches this.
  Timestamp due = maxTime;
  /// For an operator without windows: what comes due, such as "timer", and a sentence for when
  /// nothing does. Both outlive the job.
  std::string_view subject, otherwise;
};

/// What has passed a port.
struct PortStatus {
  std::int64_t tuples = 0;
  /// Window and final markers, in this run.
  std::int64_t markers = 0;
};

/// One operator at one moment. Operators and regions are named by their place in the `JobStatus`.
struct OperatorStatus {
  std::string name;
  std::vector<PortStatus> inputs, outputs;
  std::map<std::string, std::int64_t> counters;
  /// Of its inputs, or else of its first output. Empty without event time.
  std::optional<Timestamp> watermark;
  /// The operator upstream with the least watermark, of those that are neither idle nor ended.
  std::optional<std::size_t> heldBy;
  /// The operator upstream whose next tuple it must see before it can take those that wait.
  std::optional<std::size_t> waitsFor;
  /// How many tuples wait for their turn.
  std::size_t waiting = 0;
  bool idle = false;
  Wait wait = Wait::Quiet;
  std::string waitReason;
  std::optional<OpenWindows> windows;
  /// From 0 to 1, for the queue in front of it if there is one.
  std::optional<double> queueFill;
  /// It has made the sources upstream pause.
  bool pushesBack = false;
  /// Its thread was in one of its hooks, and in no later operator's.
  bool busy = false;
  std::optional<std::size_t> region;
  /// In its last checkpoint.
  std::size_t stateBytes = 0;
};

/// A stream from an output port of one operator to an input port of another.
struct StreamStatus {
  std::size_t from = 0, output = 0, to = 0, input = 0;
};

/// Of this run.
struct RegionStatus {
  std::int64_t cuts = 0, resets = 0;
  /// When the last cut became durable, and how long after it began.
  std::optional<Timestamp> lastCut;
  Duration cutDuration{};
};

/// What `Graph::status` returns. Its parts are not all of one instant.
struct JobStatus {
  enum class Phase { NotStarted, Running, Ended };

  Phase phase = Phase::NotStarted;
  /// On the job's clock.
  Timestamp now;
  /// In the order in which they were added.
  std::vector<OperatorStatus> operators;
  std::vector<StreamStatus> streams;
  std::vector<RegionStatus> regions;
  std::vector<std::string> warnings;
};

}  // namespace weir
