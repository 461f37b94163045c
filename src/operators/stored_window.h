#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "weir/operators/any_policy_window.h"
#include "weir/operators/detail/storing_operator.h"
#include "weir/operators/selectors.h"
#include "weir/window/policy/policy_window.h"

namespace weir::detail {

/// A policy window over tuples of any one type. They lie in numbered slots, and the window holds
/// the numbers. Its owner listens to it, `keep`s each tuple that goes in, and `release`s it.
class StoredWindow {
 public:
  using Slot = std::size_t;
  using Events = PolicyWindow<Slot, std::string>;

  struct Note {
    /// What the owner sorts or finds it by.
    std::string key;
    Timestamp time;
    /// From 1, and 0 in a free slot.
    std::uint64_t arrival = 0;
    friend WEIR_FIELDS(Note, key, time, arrival);
  };

  StoredWindow(const StoredType& type, const WindowShape& shape, const TupleKey& partitionBy,
               const PartitionEviction& eviction);
  StoredWindow(const StoredWindow&) = delete;
  StoredWindow& operator=(const StoredWindow&) = delete;

  const WindowShape& shape() const { return shape_; }
  Events& events() const { return *window_; }
  bool usesClock() const { return usesClock_; }

  /// False if the tuple is too late.
  bool insert(const void* tuple, Timestamp time);

  /// In the listener to an insertion: copies the tuple into a slot, which the partition then has.
  Slot keep(const Events::Partition& partition, const std::string& key);
  void release(Slot slot);

  const void* tuple(Slot slot) const { return tuples_.at(slot); }
  const Note& note(Slot slot) const { return notes_[slot]; }
  /// Those in use, in order of arrival.
  std::vector<Slot> slots() const;
  /// How many there are, in use or free.
  std::size_t slotCount() const { return notes_.size(); }

  std::string describe() const;
  void save(Checkpoint& checkpoint);
  void load(Checkpoint& checkpoint);
  /// After `load`: throws `StateError` unless `held` has each slot in use, once.
  void checkHeld(std::vector<Slot> held) const;
  /// The same, for the slots that the partitions have.
  void checkPartitions() const;
  void clear();

 private:
  std::unique_ptr<Events> makeWindow(const PartitionEviction& eviction);

  const StoredType& type_;
  WindowShape shape_;
  TupleKey partitionBy_;
  bool usesClock_;
  std::unique_ptr<Events> window_;

  TupleBuffer tuples_;
  std::vector<Note> notes_;
  std::vector<Slot> free_;
  std::uint64_t arrivals_ = 0;

  const void* inHand_ = nullptr;
  Timestamp timeInHand_;
  std::string partition_;
};

}  // namespace weir::detail
