#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "weir/core/key_table.h"
#include "weir/window/policy/detail/engine.h"
#include "weir/window/policy/policies.h"

namespace weir::detail::policy {

/// Panes fire in order of time, and a pane's partitions in the order of their first tuples since it
/// last fired.
template <class Storage>
class Engine<TimeInterval, Storage> {
  using T = typename Storage::Tuple;
  using Key = typename Storage::Key;

 public:
  static constexpr bool hasTimer = false;

  Engine(const TimeInterval& window, const PartitionEviction& /*limits*/, Storage& storage)
      : storage_(storage), intervals_(window.panes), discardAge_(window.discardAge) {}

  /// Returns false if the tuple is too late.
  bool insert(const T& tuple, const Key& key, Timestamp time) {
    if (time <= saturatingAdd(watermark_, -discardAge_) || watermark_ == maxTime) return false;
    const std::int64_t first = intervals_.firstIndex(time);
    for (std::int64_t number = intervals_.lastIndex(time); number >= first; --number) {
      OpenPane& open = paneAt(panes_, number);
      if (open.changed.empty()) unfired_.insert(number);
      Partition& partition = open.write(key);
      storage_.insert(open.place(partition), tuple);
      ++partition.size;
    }
    return true;
  }

  void advanceWatermark(Timestamp watermark) {
    if (watermark <= watermark_) return;
    watermark_ = watermark;
    while (!panes_.empty() && isSpent(panes_.begin()->second)) closeFirst();
    while (!unfired_.empty() && intervals_[*unfired_.begin()].last() <= watermark) {
      fire(panes_.at(unfired_.extract(unfired_.begin()).value()));
    }
  }

  void advanceClock(Timestamp time) { now_ = std::max(now_, time); }
  Timestamp now() const { return now_; }
  Timestamp nextTimer() const { return maxTime; }

  void forEach(const auto& visit) {
    for (auto& [number, open] : panes_) {
      for (Partition& partition : open.partitions) visit(open.place(partition));
    }
  }

  void clear() {
    panes_.clear();
    unfired_.clear();
    watermark_ = minTime;
  }

  void save(Checkpoint& checkpoint) const {
    checkpoint << watermark_ << unfired_ << panes_.size();
    for (const auto& [number, open] : panes_) {
      checkpoint << number << open.pane.index << open.changed << open.partitions.size();
      for (const Partition& partition : open.partitions) {
        detail::save(checkpoint, partition.key, partition.size, partition.changed);
        storage_.save(checkpoint, partition.contents);
      }
    }
  }

  void load(Checkpoint& checkpoint) {
    expectKeys(checkpoint, spellSaved<Key>);
    const auto watermark = checkpoint.take<Timestamp>();
    auto unfired = checkpoint.take<std::set<std::int64_t>>();
    Panes panes;
    for (auto left = checkpoint.take<std::size_t>(); left > 0; --left) {
      loadPane(checkpoint, paneAt(panes, checkpoint.take<std::int64_t>()));
    }
    for (const std::int64_t number : unfired) checkLoaded(panes.contains(number));
    watermark_ = watermark;
    unfired_ = std::move(unfired);
    panes_ = std::move(panes);
  }

 private:
  struct Partition {
    Key key{};
    typename Storage::Contents contents{};
    std::size_t size = 0;
    bool changed = false;
  };

  struct OpenPane {
    Pane pane;
    std::vector<Partition> partitions;
    /// Positions in `partitions`, from 1.
    KeyTable<Key, std::size_t> positions;
    /// The positions of those that have had a tuple since the pane last fired.
    std::vector<std::size_t> changed;

    PlaceIn<Storage> place(Partition& partition) const {
      return {partition.key, partition.contents, partition.size, &pane};
    }

    Partition& write(const Key& key) {
      std::size_t& position = positions[key];
      if (position == 0) {
        partitions.push_back({key});
        position = partitions.size();
      }
      Partition& partition = partitions[position - 1];
      if (!std::exchange(partition.changed, true)) changed.push_back(position);
      return partition;
    }
  };
  using Panes = std::map<std::int64_t, OpenPane>;

  OpenPane& paneAt(Panes& panes, std::int64_t number) const {
    const auto [found, added] = panes.try_emplace(number);
    if (added) found->second.pane.interval = intervals_[number];
    return found->second;
  }

  bool isSpent(const OpenPane& open) const {
    return saturatingAdd(open.pane.interval.last(), discardAge_) <= watermark_;
  }

  void fire(OpenPane& open) {
    if (open.pane.index == 0) {
      for (Partition& partition : open.partitions) storage_.initialFull(open.place(partition));
    }
    for (const std::size_t position : open.changed) {
      Partition& partition = open.partitions[position - 1];
      partition.changed = false;
      storage_.trigger(open.place(partition), true);
    }
    open.changed.clear();
    ++open.pane.index;
  }

  void closeFirst() {
    auto& [number, open] = *panes_.begin();
    if (unfired_.erase(number) != 0) fire(open);
    for (Partition& partition : open.partitions) storage_.close(open.place(partition));
    panes_.erase(panes_.begin());
  }

  void loadPane(Checkpoint& checkpoint, OpenPane& open) const {
    checkpoint >> open.pane.index >> open.changed;
    checkLoaded(open.pane.interval.start < open.pane.interval.end);
    checkLoadedCount(open.pane.index);
    for (auto left = checkpoint.take<std::size_t>(); left > 0; --left) {
      Partition& partition = open.partitions.emplace_back();
      detail::load(checkpoint, partition.key, partition.size, partition.changed);
      storage_.load(checkpoint, partition.contents);
      checkLoaded(storage_.holds(partition.contents, partition.size));
      open.positions[partition.key] = open.partitions.size();
    }
    for (const std::size_t position : open.changed)
      checkLoaded(position - 1 < open.partitions.size());
  }

  Storage& storage_;
  TimeWindows intervals_;
  Duration discardAge_;
  Panes panes_;
  /// The panes that have had a tuple since they last fired, so a watermark need not visit all.
  std::set<std::int64_t> unfired_;
  Timestamp watermark_ = minTime;
  Timestamp now_ = minTime;
};

}  // namespace weir::detail::policy
