#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "weir/core/time.h"

namespace weir {

/// A duration, or `std::nullopt`.
struct JumpLimit : std::optional<Duration> {
  using optional::optional;
  JumpLimit(const optional& limit) : optional(limit) {}

  static JumpLimit byDefault() {
    JumpLimit limit = std::chrono::days(7);
    limit.isGiven = false;
    return limit;
  }

  /// On Flink, a job with a limit of its own has another layout of state.
  bool isGiven = true;
};

/// How a stream's watermark follows the times of its tuples.
struct EventTimeOptions {
  /// How far a tuple may be behind the greatest time so far and still be on time.
  Duration lag{};
  /// A tuple more than this ahead of the greatest time joins its windows but does not move the
  /// watermark, unless `jumpConfirmations` such tuples come in a row. The first tuple counts once
  /// the next is at most this far behind it. `std::nullopt` believes every time.
  JumpLimit jumpLimit = JumpLimit::byDefault();
  std::int64_t jumpConfirmations = 3;
  /// If set, a stream or Kafka partition that has been caught up and silent this long stops holding
  /// back the watermark of those that it meets, until its next tuple.
  std::optional<Duration> idleTimeout;
  /// If set, then after this much silence the watermark moves on with the clock, from where the
  /// last tuple left it.
  std::optional<Duration> advanceAfter;
};

}  // namespace weir
