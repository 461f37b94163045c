#include "operators/stored_window.h"

#include <algorithm>

namespace weir::detail {

using Policy = WindowShape::Policy;

StoredWindow::StoredWindow(const StoredType& type, const WindowShape& shape,
                           const TupleKey& partitionBy, const PartitionEviction& eviction)
    : type_(type),
      shape_(shape),
      partitionBy_(partitionBy),
      usesClock_(shape.policy == Policy::Time || eviction.ageMax != Duration::max()),
      window_(makeWindow(eviction)),
      tuples_(*type.tuple) {}

std::unique_ptr<StoredWindow::Events> StoredWindow::makeWindow(const PartitionEviction& eviction) {
  const auto make = [&](const auto& policy) {
    return shape_.slides ? std::make_unique<Events>(sliding(policy), eviction)
                         : std::make_unique<Events>(tumbling(policy), eviction);
  };
  // A delta asks for a tuple's attribute only as that comes in.
  const auto whole = [this](Slot) { return shape_.whole(inHand_); };
  const auto narrow = [this](Slot) { return static_cast<float>(shape_.real(inHand_)); };
  const auto real = [this](Slot) { return shape_.real(inHand_); };
  switch (shape_.policy) {
    case Policy::Count:
      return make(weir::Count(static_cast<std::int64_t>(shape_.size)));
    case Policy::Time:
      return make(Time(Duration(shape_.size)));
    case Policy::WholeDelta:
      return make(Delta(whole, shape_.size));
    case Policy::FloatDelta:
      return make(Delta(narrow, shape_.threshold));
    case Policy::DoubleDelta:
      return make(Delta(real, shape_.threshold));
    case Policy::Punct:
      return std::make_unique<Events>(tumbling(Punct()), eviction);
    case Policy::Panes:
      break;
  }
  return std::make_unique<Events>(shape_.panes.value(), eviction);
}

bool StoredWindow::insert(const void* tuple, Timestamp time) {
  inHand_ = tuple;
  timeInHand_ = time;
  partitionBy_.write(tuple, partition_);
  return window_->insertAt(time, 0, partition_);
}

StoredWindow::Slot StoredWindow::keep(const Events::Partition& partition, const std::string& key) {
  if (free_.empty()) {
    free_.push_back(notes_.size());
    tuples_.size = notes_.size();
    tuples_.reserve(notes_.size() + 1);
    notes_.emplace_back();
  }
  const Slot slot = free_.back();
  free_.pop_back();
  type_.tuple->copy(inHand_, 1, tuples_.at(slot));
  Note& note = notes_[slot];
  note.key = key;
  note.time = timeInHand_;
  note.arrival = ++arrivals_;
  return partition.tuples.back() = slot;
}

void StoredWindow::release(Slot slot) {
  notes_[slot].key.clear();
  notes_[slot].arrival = 0;
  free_.push_back(slot);
}

std::vector<StoredWindow::Slot> StoredWindow::slots() const {
  std::vector<Slot> used;
  for (Slot slot = 0; slot < notes_.size(); ++slot) {
    if (notes_[slot].arrival != 0) used.push_back(slot);
  }
  std::sort(used.begin(), used.end(),
            [&](Slot a, Slot b) { return notes_[a].arrival < notes_[b].arrival; });
  return used;
}

std::string StoredWindow::describe() const {
  const std::size_t parts = partitionBy_.size();
  return window_->describeState() +
         (parts == 0 ? "" : " with a partition key of " + std::to_string(parts) + " parts");
}

void StoredWindow::save(Checkpoint& checkpoint) {
  window_->checkpoint(checkpoint);
  checkpoint << notes_ << free_ << arrivals_;
  for (Slot slot = 0; slot < notes_.size(); ++slot) {
    if (notes_[slot].arrival != 0) type_.save(checkpoint, tuple(slot));
  }
}

void StoredWindow::load(Checkpoint& checkpoint) {
  window_->reset(checkpoint);
  checkpoint >> notes_ >> free_ >> arrivals_;
  tuples_.size = 0;
  tuples_.reserve(notes_.size());
  for (Slot slot = 0; slot < notes_.size(); ++slot) {
    if (notes_[slot].arrival != 0) type_.load(checkpoint, tuples_.at(slot));
  }
}

void StoredWindow::checkHeld(std::vector<Slot> held) const {
  const std::size_t used = held.size();
  held.insert(held.end(), free_.begin(), free_.end());
  checkLoaded(held.size() == notes_.size());
  std::vector<bool> seen(notes_.size());
  for (std::size_t i = 0; i < held.size(); ++i) {
    const Slot slot = held[i];
    checkLoaded(slot < notes_.size() && !seen[slot] && (notes_[slot].arrival != 0) == (i < used));
    seen[slot] = true;
  }
}

void StoredWindow::checkPartitions() const {
  std::vector<Slot> held;
  window_->forEachPartition([&](const Events::Partition& partition) {
    held.insert(held.end(), partition.tuples.begin(), partition.tuples.end());
  });
  checkHeld(std::move(held));
}

void StoredWindow::clear() {
  window_->resetToInitialState();
  notes_.clear();
  free_.clear();
  arrivals_ = 0;
}

}  // namespace weir::detail
