#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "state/key_entries.h"
#include "weir/core/detail/keyed_tables.h"
#include "weir/window/detail/timer_wheel.h"

namespace weir::detail {

enum class TimeDomain : std::uint8_t { Event, Clock };

/// The state, timers and expiry of some keys. It has no thread or clock: its user changes one key
/// at a time, calls `settle` for it, and asks what has come due.
class KeyedStore {
 public:
  /// A key expires this long after it was last `touch`ed, once it has no timer left.
  struct Expiry {
    Duration after;
    TimeDomain domain;
  };

  /// The time has come for a key's first timer, or if it has none, for its expiry.
  struct Alarm {
    Timestamp time;
    std::uint64_t birth;
    EntryId id;
    bool isReviewed = false;

    bool operator<(const Alarm& other) const {
      return std::tie(time, birth) < std::tie(other.time, other.birth);
    }
  };

  KeyedStore(const StateType& type, std::optional<Expiry> expiry);

  KeyEntries& entries() { return entries_; }
  std::size_t size() const { return entries_.size(); }

  KeyTimers& timersOf(EntryId id, TimeDomain domain) {
    return domain == TimeDomain::Event ? entries_[id].timers : rareOf(id).clockTimers;
  }

  /// `time` is in the expiry's domain.
  void touch(EntryId id, Timestamp time) {
    Timestamp& last = rareOf(id).lastSeen;
    last = std::max(last, time);
  }

  /// Gives the key its initial state, and no timers.
  void clear(EntryId id);
  /// Also forgets when it was touched.
  void expire(EntryId id);
  bool hasInitialState(KeyEntry& entry);

  /// The time of the key's first timer or its expiry, or `maxTime`.
  Timestamp deadlineOf(EntryId id, const KeyEntry& entry, TimeDomain domain) const {
    return rare_.empty() && domain == TimeDomain::Event ? entry.timers.first()
                                                        : rareDeadlineOf(id, entry, domain);
  }

  /// After a key has been changed. If it `mayBeBlank`, and has its initial state and no timer, it
  /// is removed.
  void settle(EntryId id, KeyEntry& entry, bool mayBeBlank) {
    if (mayBeBlank && entry.timers.empty() && removeIfBlank(id, entry)) return;
    arm(id, entry, TimeDomain::Event);
    if (!rare_.empty()) arm(id, entry, TimeDomain::Clock);
  }

  /// Nothing comes due before this.
  Timestamp nextDue(TimeDomain domain) const { return due_[indexOf(domain)]; }
  /// The earliest that is at or before `limit`. Its key must then be settled.
  std::optional<Alarm> takeDue(TimeDomain domain, Timestamp limit);

  /// Its two tables, empty.
  static std::vector<KeyedTable> tablesFor(const StateType& type);
  /// `tables` starts with those two.
  void save(std::vector<KeyedTable>& tables);
  /// A key that was saved without an expiry counts as touched `now`.
  void load(const std::vector<KeyedTable>& tables, std::size_t group, Timestamp now = minTime);

 private:
  /// What few jobs use, and so is kept apart from the entries.
  struct Rare {
    KeyTimers clockTimers;
    Timestamp lastSeen = minTime;
  };

  static std::size_t indexOf(TimeDomain domain) { return static_cast<std::size_t>(domain); }

  Rare& rareOf(EntryId id) {
    if (id >= rare_.size()) rare_.resize(entries_.idLimit());
    return rare_[id];
  }

  void arm(EntryId id, KeyEntry& entry, TimeDomain domain) {
    const Timestamp deadline = deadlineOf(id, entry, domain);
    if (deadline == maxTime) return;
    Timestamp& alarm = (domain == TimeDomain::Event ? entry.timers : rareOf(id).clockTimers).alarm;
    if (deadline < alarm) push(domain, alarm = deadline, entry.birth, id);
  }

  Timestamp rareDeadlineOf(EntryId id, const KeyEntry& entry, TimeDomain domain) const;
  void push(TimeDomain domain, Timestamp time, std::uint64_t birth, EntryId id);
  bool isCurrent(const Alarm& alarm, TimeDomain domain);
  void prefetchForTimer(EntryId id) const;
  void review(std::vector<Alarm>& alarms, TimeDomain domain);
  bool removeIfBlank(EntryId id, KeyEntry& entry);

  const StateType& type_;
  std::optional<Expiry> expiry_;
  KeyEntries entries_;
  std::vector<Rare> rare_;
  std::array<TimerWheel<Alarm>, 2> alarms_;
  std::array<Timestamp, 2> due_{maxTime, maxTime};

  Checkpoint scratch_;
  /// The initial state, saved.
  std::string blank_;
  std::size_t blankElements_ = 0;
};

}  // namespace weir::detail
