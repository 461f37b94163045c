#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "weir/operators/keyed_logic.h"

namespace weir::detail {

/// A tuple on its way to its key.
struct KeyedEvent {
  /// It is made in place: a copy would have to wait until its members had been stored.
  KeyedEvent(const void* row, Timestamp at, Timestamp inForce, std::uint64_t number,
             std::uint32_t input, ChangeKind change)
      : tuple(row), time(at), watermark(inForce), arrival(number), port(input), kind(change) {}
  const void* tuple;
  /// `minTime` for a tuple without event time.
  Timestamp time;
  /// In force at it.
  Timestamp watermark;
  /// Its number among the operator's tuples.
  std::uint64_t arrival;
  std::uint32_t port;
  ChangeKind kind;
  /// As `KeyContext` has it.
  bool updateGoesOn = false;
  PackedKey key;
  std::uint64_t hash = 0;
};

/// Events, and the bytes of their long keys.
class KeyedEvents {
 public:
  std::vector<KeyedEvent> all;

  /// Sets each event's key and hash.
  void findKeys(const KeySelector& keys);

  /// An update is some retractions and the updates that follow them. Notes the events in one that
  /// are not the last of their key. They must have their keys.
  void markUpdates();

  /// Likewise, as if all events were one update.
  void markAllButLast();

 private:
  void markUpdate(std::size_t begin, std::size_t end);

  std::vector<std::pair<std::uint64_t, std::size_t>> byHash_;
  /// By hash: one more than the index of a later event, or 0.
  std::vector<std::uint32_t> later_;
  std::deque<std::string> longKeys_ = std::deque<std::string>(1);
};

}  // namespace weir::detail
