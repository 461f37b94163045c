#pragma once

// Ways to keep an aggregate over a partition. Each has a `State`, `add(state, tuple, arrival)` and
// `total(state)`, which gives the aggregate's own state; those for sliding windows also have
// `evict(state, index)`, and `holds(state, size)`, which tells whether a loaded state is one of so
// many tuples. None undoes anything by subtraction.

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "weir/core/fields.h"
#include "weir/window/aggregate.h"
#include "weir/window/policy/detail/queue.h"

namespace weir::detail::policy {

/// What never evicts has no `holds`, and any state will do for it.
bool mayHold(const auto& fold, const auto& state, [[maybe_unused]] std::size_t size) {
  if constexpr (requires { fold.holds(state, size); }) {
    return fold.holds(state, size);
  } else {
    return true;
  }
}

/// For a window that never evicts a tuple: the aggregate's state is all there is.
template <class A>
struct RunningFold {
  using State = typename A::State;
  A aggregate;

  void add(State& state, const auto& tuple, Arrival arrival) const {
    addTo(aggregate, state, tuple, arrival);
  }
  static State& total(State& state) { return state; }
};

/// The plain path: stores the tuples, and folds them all for each result.
template <class T, class A>
struct RescanFold {
  using State = Queue<std::pair<Arrival, T>>;
  A aggregate;

  static void add(State& state, const T& tuple, Arrival arrival) { state.push({arrival, tuple}); }
  static void evict(State& state, std::size_t index) { state.take(index); }
  static bool holds(const State& state, std::size_t size) { return state.size() == size; }

  typename A::State total(const State& state) const {
    typename A::State all{};
    for (const auto& [arrival, tuple] : state) addTo(aggregate, all, tuple, arrival);
    return all;
  }
};

/// Two stacks in one queue. Each older entry has the merge of itself and the older ones after it,
/// and the merge of the newer ones is kept apart. When a newer one must go, all become older.
/// Evicting costs as much as the entry is far from the front.
template <class A>
struct StackedFold {
  using Partial = typename A::State;
  struct Entry {
    Partial own{}, onward{};
    friend WEIR_FIELDS(Entry, own, onward);
  };
  struct State {
    Queue<Entry> entries;
    /// So many entries are older, and so many of those have yet to get their `onward`.
    std::size_t older = 0, stale = 0;
    Partial newer{};
    friend WEIR_FIELDS(State, entries, older, stale, newer);
  };
  A aggregate;

  void add(State& state, const auto& tuple, Arrival arrival) const {
    Entry entry;
    addTo(aggregate, entry.own, tuple, arrival);
    aggregate.merge(state.newer, entry.own);
    state.entries.push(std::move(entry));
  }

  static void evict(State& state, std::size_t index) {
    if (index >= state.older) {
      state.older = state.stale = state.entries.size();
      state.newer = Partial{};
    }
    state.entries.take(index);
    --state.older;
    state.stale = index < state.stale ? state.stale - 1 : index;
  }

  static bool holds(const State& state, std::size_t size) {
    return state.entries.size() == size && state.stale <= state.older && state.older <= size;
  }

  Partial total(State& state) const {
    for (; state.stale > 0; --state.stale) {
      Entry& entry = state.entries[state.stale - 1];
      entry.onward = entry.own;
      if (state.stale < state.older)
        aggregate.merge(entry.onward, state.entries[state.stale].onward);
    }
    if (state.older == 0) return state.newer;
    Partial all = state.entries[0].onward;
    aggregate.merge(all, state.newer);
    return all;
  }
};

/// Two stacks for the last `length` tuples, in one ring of just that size. The slots before `next`
/// hold the newer tuples; each of the others holds the merge of itself and those after it.
template <class A>
struct RingFold {
  using Partial = typename A::State;
  struct Slot {
    Partial partial{};
    friend WEIR_FIELDS(Slot, partial);
  };
  struct State {
    std::vector<Slot> ring;
    std::size_t next = 0;
    Partial newer{};
    friend WEIR_FIELDS(State, ring, next, newer);
  };
  A aggregate;
  std::size_t length = 0;

  void add(State& state, const auto& tuple, Arrival arrival) const {
    Partial own{};
    addTo(aggregate, own, tuple, arrival);
    if (state.next == state.ring.size()) [[unlikely]] {
      grow(state);
    }
    aggregate.merge(state.newer, own);
    state.ring[state.next].partial = std::move(own);
    if (++state.next == length) [[unlikely]] {
      flip(state);
    }
  }

  /// `add` and then `total`, for a tuple that does not take the ring's last slot.
  Partial addWithin(State& state, const auto& tuple, Arrival arrival) const {
    Partial own{}, newer = std::move(state.newer);
    addTo(aggregate, own, tuple, arrival);
    aggregate.merge(newer, own);
    Slot* const slot = &state.ring[state.next++];
    __builtin_prefetch(reinterpret_cast<const char*>(slot) + 64, 1);
    Partial all = slot[1].partial;
    aggregate.merge(all, newer);
    slot->partial = std::move(own);
    state.newer = std::move(newer);
    return all;
  }

  bool holds(const State& state, std::size_t /*size*/) const {
    return state.next <= state.ring.size() && state.ring.size() <= length && state.next < length;
  }

  /// The next tuple takes the oldest one's slot.
  static void evict(State& /*state*/, std::size_t /*index*/) {}

  Partial total(const State& state) const {
    if (state.next == state.ring.size()) [[unlikely]] {
      return state.newer;
    }
    Partial all = state.ring[state.next].partial;
    aggregate.merge(all, state.newer);
    return all;
  }

 private:
  /// A slot that has had no tuple is empty, so it changes no total.
  [[gnu::noinline]] void grow(State& state) const {
    const std::size_t size = std::min(length, 2 * state.ring.size() + 4);
    state.ring.reserve(size);
    state.ring.resize(size);
  }

  [[gnu::noinline]] void flip(State& state) const {
    Partial onward{};
    for (auto slot = state.ring.rbegin(), end = state.ring.rend(); slot != end; ++slot) {
      aggregate.merge(onward, slot->partial);
      slot->partial = onward;
    }
    state.next = 0;
    state.newer = Partial{};
  }
};

}  // namespace weir::detail::policy
