#pragma once

// The benchmark workloads, as docs/performance.md defines them.

#include <atomic>
#include <chrono>
#include <cinttypes>
#include <cstdint>
#include <cstdio>
#include <string>

#include "weir/core/time.h"
#include "weir/pipeline/job.h"

namespace bench {

inline constexpr std::uint64_t golden = 0x9E3779B97F4A7C15;

inline std::uint64_t mix(std::uint64_t z) {
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
  return z ^ (z >> 31);
}

inline std::uint64_t keyOf(std::uint64_t id) {
  const std::uint64_t x = (id + 1) * golden;
  return x ^ (x >> 32);
}

struct Event {
  std::uint64_t key = 0;
  weir::Timestamp time;
  std::uint64_t value = 0;
};
WEIR_FIELDS(Event, key, time, value);

/// Events are this far out of order at most, with a millisecond to spare.
inline constexpr std::chrono::milliseconds lag{1024};

/// Event `i` of a stream with `Keys` keys and 2^`RateShift` events a millisecond.
template <std::uint64_t Keys, int RateShift>
inline constexpr auto event = [](std::uint64_t i) {
  const std::uint64_t r = mix((i + 1) * golden);
  const std::chrono::milliseconds time(1'700'000'030'000 + (i >> RateShift) + (r & 1023));
  return Event{keyOf((r >> 32) * Keys >> 32), weir::Timestamp(time), (r >> 12) & 0xFFFFF};
};

inline std::int64_t millisecondsOf(weir::Timestamp time) {
  return time.time_since_epoch() / std::chrono::milliseconds(1);
}

/// For a job whose report no one gets to see: the sink itself prints the checksum.
inline std::atomic<bool> sinkPrints = false;

inline void printChecksum(std::int64_t rows, std::uint64_t sum) {
  std::printf("rows=%" PRId64 " checksum=%016" PRIx64 "\n", rows, sum);
  std::fflush(stdout);
}

inline void printChecksum(const weir::Report& report) {
  printChecksum(report["checksum"].in.front(),
                static_cast<std::uint64_t>(report.total("checksum")));
}

// Each adds its pipeline to the job.
void ysb(weir::Job& job, std::uint64_t events);
void keys(weir::Job& job, std::uint64_t events);
void hop(weir::Job& job, std::uint64_t events);
void session(weir::Job& job, std::uint64_t events);
void slide(weir::Job& job, std::uint64_t events, std::int64_t window);
void timers(weir::Job& job, std::uint64_t events, bool arrivalOrder);
void csv(weir::Job& job, const std::string& input, const std::string& output);

}  // namespace bench
