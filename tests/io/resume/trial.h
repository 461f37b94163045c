#pragma once

// Runs a source and some stages in legs, each a new job that resumes where the last one stopped.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "runtime/time/jump_guard.h"
#include "weir/core/fields.h"
#include "weir/runtime/chunk_source.h"

namespace weir::test {

struct Row {
  std::int64_t id = 0, second = 0;
  /// How many tuples the stage `Copy` makes of it.
  std::int64_t copies = 1;
  std::string text;
};
WEIR_FIELDS(Row, id, second, copies, text);

enum class Step {
  Copy,   ///< A flatMap that adds 0, 1... to `second`.
  Time,   ///< Event time from `second`, with no lag.
  Keep,   ///< A filter that keeps everything.
  Spoil,  ///< A map that changes nothing, and that cannot run with the source.
};

struct Leg {
  std::function<ChunkInput()> input;
  std::vector<Step> steps;
  std::size_t threads = 1, batchSize = 0;
  /// Checkpoints and stops after this many of the source's steps.
  std::optional<std::size_t> stopAfter;
  /// Also checkpoints before every step, and goes on.
  bool checkpointsOften = false;
};

/// A tuple at the end of the stages. `watermark` is the greatest second before it, or else -1.
struct Seen {
  std::int64_t id = 0, second = 0, watermark = -1;
  std::string text;

  bool operator==(const Seen&) const = default;
};
std::ostream& operator<<(std::ostream& out, const Seen& seen);

/// What the legs so far have done, up to the last checkpoint or the end.
struct Trial {
  /// Runs one more leg. True if the job has then ended, or failed.
  bool run(const Leg& leg);

  /// Runs legs of random lengths, batch sizes and thread counts to the end.
  void finishInLegs(Leg leg, unsigned seed, std::size_t stepsMax, std::size_t batchSizeMax);

  std::vector<std::int64_t> ids() const;

  std::vector<Seen> tuples;
  /// As "file name:line".
  std::vector<std::string> badRows;
  /// Such as "source.out", "source.skipped" and "copy.in".
  std::map<std::string, std::int64_t> counts;
  std::vector<std::string> warnings;
  /// Of the last leg. A leg that fails adds nothing else.
  std::string error;
  /// The error was a `StateError` from `reset`.
  bool refused = false;
  /// By operator, in seconds, at the last checkpoint.
  std::map<std::string, std::int64_t> outputWatermarks;
  detail::SavedGuard guard;
  std::optional<std::string> saved;
  std::size_t legs = 0;
};

}  // namespace weir::test
