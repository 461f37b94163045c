#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "weir/core/detail/prefetch.h"
#include "weir/core/fields.h"
#include "weir/window/aggregate.h"

namespace weir::detail {

/// A queue of partial states, in order of `Position`, that gives the merge of them all at a cost
/// that does not grow with its length. Each older entry holds the merge of itself and the older
/// entries after it; the newer entries are as they came, with their merge kept apart. When the
/// older ones run out, the newer ones become the older.
///
/// States that grow with their tuples would take quadratic memory that way. Those all stay as they
/// came, and `total` merges them, which costs no more than the copy that it would have to make.
template <class Position, class Aggregate>
class TwoStacks {
 public:
  using State = typename Aggregate::State;

  bool empty() const { return head_ == entries_.size(); }
  void prefetch() const { prefetchEndsOf(std::span(entries_).subspan(head_)); }

  /// For a queue that has been loaded, all of whose positions must be before `end`.
  bool isSound(Position end) const {
    if (head_ > split_ || split_ > entries_.size()) return false;
    for (std::size_t i = head_; i < entries_.size(); ++i) {
      if (entries_[i].position >= end) return false;
    }
    return true;
  }

  /// Takes constant time at the back, and longer the further from it.
  void insert(const Aggregate& aggregate, Position position, State&& state) {
    std::size_t at = entries_.size();
    while (at > head_ && position < entries_[at - 1].position) --at;
    const bool exists = at > head_ && entries_[at - 1].position == position;
    if (at > split_ || (at == split_ && !exists)) {
      if constexpr (!Grows<Aggregate>) aggregate.merge(newer_, state);
      if (exists) {
        aggregate.merge(entries_[at - 1].state, state);
      } else {
        entries_.insert(entries_.begin() + at, {position, std::move(state)});
      }
      return;
    }
    const std::size_t first = Grows<Aggregate> ? at - exists : head_;
    for (std::size_t i = first; i < at; ++i) aggregate.merge(entries_[i].state, state);
    if (exists) return;
    if constexpr (!Grows<Aggregate>) aggregate.merge(state, entries_[at].state);
    entries_.insert(entries_.begin() + at, {position, std::move(state)});
    ++split_;
  }

  void dropBefore(const Aggregate& aggregate, Position position) {
    while (!empty() && entries_[head_].position < position) {
      if (head_ == split_) flip(aggregate);
      entries_[head_++].state = State{};
    }
  }

  State total(const Aggregate& aggregate) const {
    if constexpr (Grows<Aggregate>) {
      State all{};
      for (std::size_t i = head_; i < entries_.size(); ++i) aggregate.merge(all, entries_[i].state);
      return all;
    }
    if (head_ == split_) return newer_;
    State state = entries_[head_].state;
    aggregate.merge(state, newer_);
    return state;
  }

 private:
  struct Entry {
    Position position;
    State state;
    friend WEIR_FIELDS(Entry, position, state);
  };

  void flip(const Aggregate& aggregate) {
    entries_.erase(entries_.begin(), entries_.begin() + head_);
    for (std::size_t i = entries_.size() - 1; !Grows<Aggregate> && i > 0; --i) {
      aggregate.merge(entries_[i - 1].state, entries_[i].state);
    }
    head_ = 0;
    split_ = entries_.size();
    newer_ = State{};
  }

  std::vector<Entry> entries_;
  /// The older entries are [head_, split_), the newer ones follow.
  std::size_t head_ = 0, split_ = 0;
  State newer_{};

  friend WEIR_FIELDS(TwoStacks, entries_, head_, split_, newer_);
};

}  // namespace weir::detail
