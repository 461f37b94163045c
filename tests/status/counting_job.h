#pragma once

// The job of the pitfalls: a number is an event time in seconds, counted in windows of ten.

#include "support/live.h"
#include "weir/core/clock.h"
#include "weir/weir.h"

namespace weir::test {

inline Timestamp atSecond(int seconds) { return Timestamp(std::chrono::seconds(seconds)); }

/// Each result is as "[0,10)=2".
inline void countByTens(const Stream<int>& timed, Heard<std::string>& results) {
  timed.window(tumbling(std::chrono::seconds(10)))
      .aggregate(count())
      .forEach([listen = results.listener()](const auto& result) {
        const auto start = result.window.start.time_since_epoch() / std::chrono::seconds(1);
        listen('[' + std::to_string(start) + ',' + std::to_string(start + 10) +
               ")=" + std::to_string(result.value));
      });
}

inline void untilCounted(const Graph& job, std::int64_t tuples) {
  until([&] { return statusOf(job, "window").inputs[0].tuples == tuples; });
  // The batch that was counted has been folded once its thread has answered again.
  job.status();
}

}  // namespace weir::test
