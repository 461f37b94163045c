#pragma once

// The records in which format 1 saved event-time windows. A user's own `>>` may lie within one, so
// only typed code can find its end. src/window/format_one.cc does the rest of the migration.

#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/window/detail/timer_set.h"
#include "weir/window/detail/window_entry.h"

namespace weir::detail {

/// Where a record comes from, and where its entries go.
class FormatOneReader {
 public:
  explicit FormatOneReader(Checkpoint& checkpoint) : in(checkpoint) {}

  virtual void add(const WindowEntry& entry) = 0;
  /// Closed slices name their key by a number.
  virtual void addTotals(std::uint32_t number, const WindowEntry& entry) = 0;
  virtual void addClosed(std::uint32_t number, Timestamp start, void* state) = 0;

  Checkpoint& in;
  Timestamp watermark;
  /// The open slice that is being read.
  Window slice;
  /// How many tuples the pane has had since its last result. Release 0.1 did not save that.
  std::optional<std::int64_t> fresh;

 protected:
  ~FormatOneReader() = default;
};

namespace format_one {

template <class Key, class State>
[[gnu::cold]] void readOpenSlice(FormatOneReader& reader) {
  Key key{};
  State state{};
  Arrival birth = 0;
  load(reader.in, key, state, birth);
  reader.add({WindowEntry::OpenSlice, &key, &state, reader.slice, birth});
}

template <class Key, class Totals>
[[gnu::cold]] void readTotals(FormatOneReader& reader) {
  Key key{};
  Totals totals;
  Arrival birth = 0;
  std::uint32_t number = 0;
  load(reader.in, key, birth, number, totals.older, totals.newer, totals.apart);
  reader.addTotals(number, {WindowEntry::Totals, &key, &totals, {}, birth});
}

template <class Column>
[[gnu::cold]] void readClosedSlices(FormatOneReader& reader) {
  std::vector<Column> columns;
  load(reader.in, columns);
  for (auto& [start, cells] : columns) {
    for (auto& [number, state] : cells) reader.addClosed(number, start, &state);
  }
}

template <class Key, class Session>
[[gnu::cold]] void readSessions(FormatOneReader& reader) {
  Key key{};
  Session latest;
  std::vector<Session> all;
  load(reader.in, key, latest, all);
  all.push_back(std::move(latest));
  for (auto& [window, birth, state] : all)
    reader.add({WindowEntry::Session, &key, &state, window, birth});
}

template <class Key, class Data, class TriggerState>
struct SavedPane {
  Key key{};
  Window window;
  Arrival birth = 0;
  Data data{};
  TriggerState state{};
  WindowTimers timers;
  std::int64_t firings = 0;
  friend WEIR_FIELDS(SavedPane, key, window, birth, data, state, timers, firings);
};

/// `Shard` is the `TriggeredWindows` that will hold it. The trigger was saved with a
/// `TriggerState`. If `Restarts`, that was another trigger, and this one starts afresh.
template <class Shard, class TriggerState, bool Restarts = false>
[[gnu::cold]] void readPane(FormatOneReader& reader) {
  if constexpr (requires { typename Shard::Trigger::EarlierState; } && !Restarts) {
    if (!reader.fresh) return readPane<Shard, typename Shard::Trigger::EarlierState, true>(reader);
  }
  typename Shard::PaneState pane;
  SavedPane<typename Shard::Key, decltype(pane.data), TriggerState> saved;
  load(reader.in, saved);
  pane.data = std::move(saved.data);
  pane.firings = saved.firings;
  const bool hasEnded = saved.window.last() <= reader.watermark;
  if constexpr (!Restarts) {
    pane.trigger = std::move(saved.state);
    pane.timers = std::move(saved.timers);
  } else if (!hasEnded) {
    pane.timers.event.add(saved.window.last(), ~TimerOwners{0});
  }
  pane.fresh = reader.fresh ? *reader.fresh : Shard::estimateFresh(pane, hasEnded);
  reader.add({WindowEntry::Pane, &saved.key, &pane, saved.window, saved.birth});
}

}  // namespace format_one
}  // namespace weir::detail
