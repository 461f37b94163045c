#pragma once

// An *engine* runs a window's policies and never looks at what a partition holds. That is up to its
// *storage*, which may store tuples and call listeners, or only fold them into an aggregate:
//
//     Tuple, Key, Contents                 Contents{} is an empty partition
//     insert(place, tuple), evict(place, index), flush(place), close(place)
//     trigger(place, full)                 `full` says that the partition has been full
//     initialFull(place), hearsInitialFull(), emptyPunctuation()
//     choosesVictims(), chooseVictims(candidates), evictPartitions(places)
//     save(checkpoint, contents), load(checkpoint, contents), holds(contents, size)
//
// Every engine has `insert`, `advanceClock`, `nextTimer`, `now`, `forEach`, `clear`, `save`, and a
// `load` that changes nothing unless all can be read.

#include <cstddef>

#include "weir/window/policy/window_events.h"

namespace weir::detail::policy {

/// A partition as a storage sees it.
template <class Key, class Contents>
struct Place {
  const Key& key;
  Contents& contents;
  /// How many tuples it has, stored or not, before the call.
  std::size_t size = 0;
  const Pane* pane = nullptr;
};

template <class Storage>
using PlaceIn = Place<typename Storage::Key, typename Storage::Contents>;

/// Specialized for `Tumbling`, `Sliding` and `TimeInterval`.
template <class Windows, class Storage>
class Engine;

}  // namespace weir::detail::policy
