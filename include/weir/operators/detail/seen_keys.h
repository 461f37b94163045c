#pragma once

// What a `DeDuplicate` remembers. `isNew` notes a tuple's key, and says whether it had been unknown
// or forgotten. It is saved with the operator's count of `tuples`.

#include <algorithm>
#include <cstdint>
#include <list>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/core/detail/keyed_tables.h"
#include "weir/core/key_table.h"
#include "weir/state/packed_key.h"
#include "weir/window/policy/detail/delta.h"
#include "weir/window/policy/policies.h"

namespace weir::detail {

/// Keys in a keyed store, each until more than `limit` after it was noted.
class ExpiringKeys {
 public:
  ExpiringKeys(std::string keyType, Duration limit, bool resetOnDuplicate);
  ~ExpiringKeys();

  bool isNew(const PackedKey& key, Timestamp now);
  void clear();
  void save(Checkpoint& checkpoint) const;
  void load(Checkpoint& checkpoint);
  /// For a key that is being loaded.
  void adopt(const PackedKey& key, Timestamp noted);

 private:
  struct Store;
  std::unique_ptr<Store> store_;
};

/// For a `Delta`. Its attribute may fall, so no key has a deadline: they are forgotten in the order
/// in which they were noted.
template <class T, class Key, class Policy>
class SeenKeys {
  using Delta = policy::DeltaOf<T, Policy>;
  using Seen = std::list<std::pair<Key, typename Delta::Value>>;

 public:
  SeenKeys(Policy within, bool resetOnDuplicate)
      : delta_{std::move(within)}, resetOnDuplicate_(resetOnDuplicate) {}

  bool isNew(const Key& key, const T& tuple, std::uint64_t /*number*/, const auto& /*now*/) {
    const auto value = delta_.valueOf(tuple);
    bool fresh = true;
    if (const auto* found = index_.find(key)) {
      fresh = delta_.exceeds(value, (*found)->second);
      if (fresh || resetOnDuplicate_) {
        (*found)->second = value;
        seen_.splice(seen_.end(), seen_, *found);
      }
    } else {
      index_[key] = seen_.emplace(seen_.end(), key, value);
    }
    while (delta_.exceeds(value, seen_.front().second)) {
      index_.erase(seen_.front().first);
      seen_.pop_front();
    }
    return fresh;
  }

  void clear() {
    seen_.clear();
    index_ = {};
  }

  static std::string describe() { return "keys by delta: " + describeSaved<Seen>(); }
  void save(Checkpoint& checkpoint, std::uint64_t tuples) const {
    detail::save(checkpoint, tuples, seen_);
  }
  void load(Checkpoint& checkpoint, std::uint64_t& tuples) {
    clear();
    detail::load(checkpoint, tuples, seen_);
    for (auto entry = seen_.begin(); entry != seen_.end(); ++entry) index_[entry->first] = entry;
    checkLoaded(index_.size() == seen_.size());
  }

 private:
  Delta delta_;
  bool resetOnDuplicate_;
  /// The oldest first.
  Seen seen_;
  KeyTable<Key, typename Seen::iterator> index_;
};

/// For a `Time`, and for a `Count`, whose tuples count as a tick each.
template <class T, class Key, class Policy>
  requires std::is_same_v<Policy, Time> || std::is_same_v<Policy, weir::Count>
class SeenKeys<T, Key, Policy> {
  static constexpr bool counts = std::is_same_v<Policy, weir::Count>;
  /// What format 1 has in place of keyed tables.
  using Listed = std::vector<std::pair<Key, std::conditional_t<counts, std::uint64_t, Timestamp>>>;

 public:
  SeenKeys(Policy within, bool resetOnDuplicate)
      : keys_(describeSaved<Key>(), limitOf(within), resetOnDuplicate) {}

  bool isNew(const Key& key, const T& /*tuple*/, std::uint64_t number, const auto& now) {
    return keys_.isNew(packKey(key, scratch_), counts ? timeOf(number) : now());
  }

  void clear() { keys_.clear(); }

  static std::string describe() {
    return (counts ? "keys by count: " : "keys by time: ") + describeSaved<Listed>();
  }
  void save(Checkpoint& checkpoint, std::uint64_t tuples) const {
    keys_.save(checkpoint);
    checkpoint << tuples;
  }
  void load(Checkpoint& checkpoint, std::uint64_t& tuples) {
    if (checkpoint.nextIs<KeyedTables>()) {
      keys_.load(checkpoint);
      checkpoint >> tuples;
      return;
    }
    Listed listed;
    detail::load(checkpoint, tuples, listed);
    clear();
    for (const auto& [key, noted] : listed) keys_.adopt(packKey(key, scratch_), timeOf(noted));
  }

 private:
  static Duration limitOf(Time within) { return within.period; }
  static Duration limitOf(weir::Count within) {
    return Duration(std::min<std::uint64_t>(within.tuples, INT64_MAX));
  }
  static Timestamp timeOf(Timestamp time) { return time; }
  static Timestamp timeOf(std::uint64_t number) { return Timestamp(Duration(number)); }

  ExpiringKeys keys_;
  std::string scratch_;
};

}  // namespace weir::detail
