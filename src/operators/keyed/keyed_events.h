#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "weir/operators/keyed_logic.h"

namespace weir::detail {

/// A tuple on its way to its key.
struct KeyedEvent {
  const void* tuple;
  /// `minTime` for a tuple without event time.
  Timestamp time;
  /// In force at it.
  Timestamp watermark;
  /// Its number among the operator's tuples.
  std::uint64_t arrival;
  std::size_t port;
  PackedKey key;
  std::uint64_t hash;
};

/// Events, and the bytes of their long keys.
class KeyedEvents {
 public:
  std::vector<KeyedEvent> all;

  /// Sets each event's key and hash.
  void findKeys(const KeyedLogic& logic) {
    auto scratch = longKeys_.begin();
    for (KeyedEvent& event : all) {
      event.key = logic.keyOf(event.tuple, event.port, *scratch);
      event.hash = event.key.hash();
      if (!event.key.isInline() && ++scratch == longKeys_.end())
        scratch = longKeys_.emplace(longKeys_.end());
    }
  }

 private:
  std::deque<std::string> longKeys_ = std::deque<std::string>(1);
};

}  // namespace weir::detail
