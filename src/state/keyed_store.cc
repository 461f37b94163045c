#include "state/keyed_store.h"

#include <algorithm>

namespace weir::detail {
namespace {

/// All that is saved of a key beside its state. The members are part of the state's format.
struct SavedTimers {
  std::uint64_t birth = 0;
  std::vector<Timestamp> event, clock;
  std::optional<Timestamp> lastSeen;
};
WEIR_FIELDS(SavedTimers, birth, event, clock, lastSeen);

constexpr std::size_t timersTable = 0, stateTable = 1;

void addAll(const std::vector<Timestamp>& times, KeyTimers& timers) {
  for (const Timestamp time : times) {
    checkLoaded(time != maxTime);
    timers.add(time);
  }
}

std::string initialBytesOf(const StateType& type) {
  KeyEntries sample(type);
  Checkpoint scratch;
  return std::string(type.saved.write(scratch, sample.stateOf(sample[sample.findOrAdd({}, 0, 0)])));
}

}  // namespace

KeyedStore::KeyedStore(const StateType& type, std::optional<Expiry> expiry)
    : type_(type), expiry_(expiry), entries_(type) {
  Bare::useRows(scratch_, type.saved.spell.rows);
  blank_ = initialBytesOf(type);
  KeyEntries sample(type);
  blankElements_ = type.elements(sample.stateOf(sample[sample.findOrAdd({}, 0, 0)]));
}

void KeyedStore::clear(EntryId id) {
  entries_.resetState(entries_[id]);
  entries_[id].timers.clear();
  if (id < rare_.size()) rare_[id].clockTimers.clear();
}

void KeyedStore::expire(EntryId id) {
  clear(id);
  rareOf(id).lastSeen = minTime;
}

bool KeyedStore::hasInitialState(KeyEntry& entry) {
  const void* const state = entries_.stateOf(entry);
  return type_.elements(state) == blankElements_ && type_.saved.write(scratch_, state) == blank_;
}

Timestamp KeyedStore::rareDeadlineOf(EntryId id, const KeyEntry& entry, TimeDomain domain) const {
  if (id >= rare_.size()) return domain == TimeDomain::Event ? entry.timers.first() : maxTime;
  const Rare& rare = rare_[id];
  if (!entry.timers.empty() || !rare.clockTimers.empty())
    return (domain == TimeDomain::Event ? entry.timers : rare.clockTimers).first();
  if (!expiry_ || expiry_->domain != domain || rare.lastSeen == minTime) return maxTime;
  return saturatingAdd(rare.lastSeen, expiry_->after);
}

bool KeyedStore::removeIfBlank(EntryId id, KeyEntry& entry) {
  if (id < rare_.size() && !rare_[id].clockTimers.empty()) return false;
  if (!hasInitialState(entry)) return false;
  if (id < rare_.size()) rare_[id] = {};
  entries_.erase(id);
  return true;
}

void KeyedStore::push(TimeDomain domain, Timestamp time, std::uint64_t birth, EntryId id) {
  due_[indexOf(domain)] = std::min(due_[indexOf(domain)], time);
  alarms_[indexOf(domain)].push({time, birth, id});
}

bool KeyedStore::isCurrent(const Alarm& alarm, TimeDomain domain) {
  return entries_[alarm.id].birth == alarm.birth && timersOf(alarm.id, domain).alarm == alarm.time;
}

/// The key is likely to be erased, which takes its slot.
void KeyedStore::prefetchForTimer(EntryId id) const {
  if (!entries_.areMany()) return;
  entries_.prefetchSlot(entries_[id].key.hash());
  entries_.prefetchState(id);
}

/// Puts off, once each and many at a time, the alarms whose timers have moved. Most have.
void KeyedStore::review(std::vector<Alarm>& alarms, TimeDomain domain) {
  for (const Alarm& alarm : alarms) entries_.prefetchEntry(alarm.id);
  for (Alarm& alarm : alarms) {
    if (alarm.isReviewed || !isCurrent(alarm, domain)) continue;
    const KeyEntry& entry = entries_[alarm.id];
    const Timestamp deadline = deadlineOf(alarm.id, entry, domain);
    alarm.isReviewed = deadline == alarm.time || deadline == maxTime;
    if (!alarm.isReviewed) timersOf(alarm.id, domain).alarm = alarm.time = deadline;
  }
  for (const Alarm& alarm : alarms) {
    if (alarm.isReviewed) prefetchForTimer(alarm.id);
  }
}

std::optional<KeyedStore::Alarm> KeyedStore::takeDue(TimeDomain domain, Timestamp limit) {
  TimerWheel<Alarm>& wheel = alarms_[indexOf(domain)];
  while (wheel.peek(limit, [&](auto& alarms) { review(alarms, domain); }) != nullptr) {
    const Alarm alarm = wheel.pop();
    // Many timers of one time are not reviewed.
    constexpr std::size_t distance = 8;
    if (const Alarm* far = wheel.ahead(2 * distance)) entries_.prefetchEntry(far->id);
    if (const Alarm* near = wheel.ahead(distance)) prefetchForTimer(near->id);
    if (!isCurrent(alarm, domain)) continue;
    KeyEntry& entry = entries_[alarm.id];
    timersOf(alarm.id, domain).alarm = maxTime;
    if (deadlineOf(alarm.id, entry, domain) == alarm.time) return alarm;
    arm(alarm.id, entry, domain);
  }
  due_[indexOf(domain)] = wheel.earliest();
  return std::nullopt;
}

std::vector<KeyedTable> KeyedStore::tablesFor(const StateType& type) {
  KeyedTable state = KeyedTable::of("state", type.saved.describe(), type.saved.spell);
  state.initial = [type] { return initialBytesOf(type); };
  return {KeyedTable::of("timers", describeSaved<SavedTimers>()), std::move(state)};
}

void KeyedStore::save(std::vector<KeyedTable>& tables) {
  SavedTimers timers;
  for (EntryId id = 0; id < entries_.idLimit(); ++id) {
    KeyEntry& entry = entries_[id];
    if (entry.birth == KeyEntry::unborn) continue;
    timers.birth = entry.birth;
    entry.timers.copyTo(timers.event);
    if (!rare_.empty()) {
      const Rare& rare = rareOf(id);
      rare.clockTimers.copyTo(timers.clock);
      timers.lastSeen = rare.lastSeen == minTime ? std::nullopt : std::optional(rare.lastSeen);
    }
    const std::size_t group = KeyShare::groupOf(entry.key.hash());
    const std::string_view key = entry.key.bytes();
    tables[timersTable].add(group, key, Bare::write(scratch_, timers));
    tables[stateTable].add(group, key, type_.saved.write(scratch_, entries_.stateOf(entry)));
  }
}

void KeyedStore::load(const std::vector<KeyedTable>& tables, std::size_t group, Timestamp now) {
  const auto idOf = [&](std::string_view bytes, std::uint64_t birth) {
    const PackedKey key(bytes);
    checkLoaded(KeyShare::groupOf(key.hash()) == group);
    return entries_.findOrAdd(key, key.hash(), birth);
  };
  SavedTimers timers;
  tables[timersTable].forEach(group, [&](std::string_view key, std::string_view value) {
    Bare::read(scratch_, value, timers);
    checkLoaded(timers.birth != KeyEntry::unborn);
    const EntryId id = idOf(key, timers.birth);
    addAll(timers.event, entries_[id].timers);
    if (!timers.clock.empty()) addAll(timers.clock, rareOf(id).clockTimers);
    if (timers.lastSeen || expiry_) touch(id, timers.lastSeen.value_or(now));
    settle(id, entries_[id], false);
  });
  const std::size_t keys = size();
  tables[stateTable].forEach(group, [&](std::string_view key, std::string_view value) {
    type_.saved.read(scratch_, value, entries_.stateOf(entries_[idOf(key, 0)]));
  });
  checkLoaded(size() == keys);
}

}  // namespace weir::detail
