#include "weir/operators/detail/seen_keys.h"

#include <optional>

#include "state/keyed_store.h"

namespace weir::detail {

/// A key's state is when it was noted. Its timer is not moved by a duplicate, but set again when it
/// fires.
struct ExpiringKeys::Store {
  Timestamp& notedAt(KeyEntry& entry) {
    return *static_cast<Timestamp*>(keys->entries().stateOf(entry));
  }
  bool hasExpired(Timestamp noted, Timestamp now) const {
    return now > saturatingAdd(noted, limit);
  }

  void setTimer(EntryId id, KeyEntry& entry) {
    entry.timers.add(std::min(saturatingAdd(notedAt(entry), limit), maxTime - 2 * tick) + tick);
    keys->settle(id, entry, false);
  }

  void expire(Timestamp now) {
    while (const auto alarm = keys->takeDue(TimeDomain::Event, now)) {
      KeyEntry& entry = keys->entries()[alarm->id];
      entry.timers.clear();
      if (hasExpired(notedAt(entry), now)) {
        keys->entries().erase(alarm->id);
      } else {
        setTimer(alarm->id, entry);
      }
    }
  }

  KeyedTables emptyTables() const { return {keyType, KeyedStore::tablesFor(type)}; }

  std::string keyType;
  Duration limit;
  bool resetOnDuplicate;
  StateType type = StateType::of(minTime);
  std::optional<KeyedStore> keys;
  std::uint64_t births = 0;
};

ExpiringKeys::ExpiringKeys(std::string keyType, Duration limit, bool resetOnDuplicate)
    : store_(new Store{std::move(keyType), limit, resetOnDuplicate}) {
  clear();
}

ExpiringKeys::~ExpiringKeys() = default;

bool ExpiringKeys::isNew(const PackedKey& key, Timestamp now) {
  Store& my = *store_;
  if (my.keys->nextDue(TimeDomain::Event) <= now) my.expire(now);
  const EntryId id = my.keys->entries().findOrAdd(key, key.hash(), my.births++);
  KeyEntry& entry = my.keys->entries()[id];
  Timestamp& noted = my.notedAt(entry);
  const bool isUnknown = entry.timers.empty(), isNew = isUnknown || my.hasExpired(noted, now);
  if (isNew || my.resetOnDuplicate) noted = now;
  if (isUnknown) my.setTimer(id, entry);
  return isNew;
}

void ExpiringKeys::adopt(const PackedKey& key, Timestamp noted) {
  Store& my = *store_;
  const EntryId id = my.keys->entries().findOrAdd(key, key.hash(), my.births++);
  KeyEntry& entry = my.keys->entries()[id];
  checkLoaded(entry.timers.empty());
  my.notedAt(entry) = noted;
  my.setTimer(id, entry);
}

void ExpiringKeys::clear() { store_->keys.emplace(store_->type, std::nullopt); }

void ExpiringKeys::save(Checkpoint& checkpoint) const {
  KeyedTables saved = store_->emptyTables();
  store_->keys->save(saved.tables);
  checkpoint << saved << store_->births;
}

void ExpiringKeys::load(Checkpoint& checkpoint) {
  const KeyedTables saved = takeTables(checkpoint, store_->emptyTables());
  clear();
  for (std::size_t group = 0; group < keyGroupCount; ++group)
    store_->keys->load(saved.tables, group);
  checkpoint >> store_->births;
  checkLoaded(store_->births <= INT64_MAX);
}

}  // namespace weir::detail
