#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "operators/keyed/keyed_events.h"
#include "weir/core/detail/keyed_tables.h"
#include "weir/runtime/detail/tuple_buffer.h"
#include "weir/window/detail/timer_wheel.h"

namespace weir::detail {

/// Keeps tuples until the watermark has reached them, and gives them in order of event time, and
/// then of arrival.
class TimeSorter {
 public:
  TimeSorter(const KeySelector& keys, const KeyedPorts& types);

  std::size_t size() const;
  Timestamp nextDue() const { return waiting_.earliest(); }

  void add(const KeyedEvent& event);

  /// Replaces `events` with up to `limit` that are due, without their keys. Each has the watermark
  /// just before its time. Their tuples are valid until the next `add`.
  void release(Timestamp watermark, std::size_t limit, std::vector<KeyedEvent>& events);

  /// One for each input, empty.
  static std::vector<KeyedTable> tablesFor(const KeyedPorts& types);
  void save(std::span<KeyedTable> tables);
  void load(std::span<const KeyedTable> tables, std::size_t group);

 private:
  struct Waiting {
    Timestamp time;
    std::uint64_t arrival;
    std::uint32_t port, slot;

    bool operator<(const Waiting& other) const {
      return std::tie(time, arrival) < std::tie(other.time, other.arrival);
    }
  };

  /// The tuples of one input.
  struct Pool {
    TupleBuffer tuples;
    std::vector<std::uint32_t> spare;
  };

  /// Returns where the tuple belongs.
  void* enqueue(std::size_t port, Timestamp time, std::uint64_t arrival);

  const KeySelector& keys_;
  const KeyedPorts& types_;
  std::vector<Pool> pools_;
  TimerWheel<Waiting> waiting_;
  Checkpoint scratch_;
};

}  // namespace weir::detail
