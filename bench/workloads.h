#pragma once

// The benchmark workloads, as docs/performance.md defines them.

#include <chrono>
#include <cstdint>
#include <string>

#include "weir/core/time.h"
#include "weir/runtime/graph.h"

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
  std::uint32_t value = 0;
};

/// Events are this far out of order at most, with a millisecond to spare.
inline constexpr std::chrono::milliseconds lag{1024};

/// Event `i` of a stream with `Keys` keys and 2^`RateShift` events a millisecond.
template <std::uint64_t Keys, int RateShift>
inline constexpr auto event = [](std::uint64_t i) {
  const std::uint64_t r = mix((i + 1) * golden);
  const std::chrono::milliseconds time(1'700'000'030'000 + (i >> RateShift) + (r & 1023));
  return Event{keyOf((r >> 32) * Keys >> 32), weir::Timestamp(time),
               static_cast<std::uint32_t>(r >> 12) & 0xFFFFF};
};

/// Does not depend on the order of the rows.
struct Checksum {
  std::uint64_t rows = 0, sum = 0;

  void add(auto... fields) {
    std::uint64_t hash = 0;
    ((hash = hash * golden + static_cast<std::uint64_t>(fields)), ...);
    sum += mix(hash);
    ++rows;
  }
};

inline std::int64_t millisecondsOf(weir::Timestamp time) {
  return time.time_since_epoch() / std::chrono::milliseconds(1);
}

Checksum ysb(std::uint64_t events, const weir::RunOptions& options);
Checksum keys(std::uint64_t events, const weir::RunOptions& options);
Checksum hop(std::uint64_t events, const weir::RunOptions& options);
Checksum session(std::uint64_t events, const weir::RunOptions& options);
Checksum slide(std::uint64_t events, const weir::RunOptions& options, std::int64_t window);
void csv(const std::string& input, const std::string& output, const weir::RunOptions& options);

}  // namespace bench
