#pragma once

// Which tuples leave a sliding window. A rule keeps its own notes on a partition's tuples, so it
// works whether or not they are stored.
//
// `admit(state, tuple, room)` is called for each tuple before it goes in. `room` is its partition,
// with `size()`, `now()`, `markFull()` and `evict(index)`.

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "weir/window/policy/detail/delta.h"
#include "weir/window/policy/detail/queue.h"
#include "weir/window/policy/policies.h"

namespace weir::detail::policy {

template <class T, class Policy>
struct EvictionRule;

template <class T>
struct EvictionRule<T, weir::Count> {
  struct State {};

  explicit EvictionRule(weir::Count policy) : count(policy) {}

  /// Returns whether the tuple is to be stored.
  bool admit(State& /*state*/, const T& /*tuple*/, const auto& room) const {
    if (count.tuples == 0) return false;
    if (room.size() == count.tuples) room.evict(0);
    return true;
  }

  /// Whether a partition is full once the tuple is in.
  bool fills(std::size_t size) const { return size == count.tuples && size != 0; }

  /// Whether a loaded state can be that of a partition of this size.
  static bool knows(const State& /*state*/, std::size_t /*size*/) { return true; }

  weir::Count count;
};

template <class T>
struct EvictionRule<T, Time> {
  /// The last instant of each tuple.
  using State = Queue<Timestamp>;

  explicit EvictionRule(Time policy) : time(policy) {}

  bool admit(State& expiries, const T& /*tuple*/, const auto& room) const {
    room.markFull();
    expiries.push(saturatingAdd(room.now(), time.period));
    return true;
  }

  static bool fills(std::size_t /*size*/) { return false; }
  static bool knows(const State& expiries, std::size_t size) { return expiries.size() == size; }

  Time time;
};

/// Values that came in order leave from the front. The others, the stragglers, are in a heap too,
/// which tells how many to look for, so a search ends at the last tuple that must leave.
template <class T, class Selector, class Threshold>
struct EvictionRule<T, Delta<Selector, Threshold>> {
  using Measure = DeltaOf<T, Delta<Selector, Threshold>>;
  using Value = typename Measure::Value;

  struct Note {
    Value value{};
    bool straggler = false;
    friend WEIR_FIELDS(Note, value, straggler);
  };

  struct State {
    Queue<Note> notes;
    /// Least first.
    std::vector<Value> stragglers;
    std::optional<Value> greatest;
    friend WEIR_FIELDS(State, notes, stragglers, greatest);
  };

  explicit EvictionRule(const Delta<Selector, Threshold>& policy) : delta{policy} {}

  bool admit(State& state, const T& tuple, const auto& room) const {
    const Value value = delta.valueOf(tuple);
    std::size_t sought = takeStragglers(state.stragglers, value);
    for (std::size_t i = 0; i < state.notes.size();) {
      if (delta.exceeds(value, state.notes[i].value)) {
        sought -= state.notes.take(i).straggler;
        room.markFull();
        room.evict(i);
      } else if (sought > 0 || isNan(state.notes[i].value)) {
        ++i;
      } else {
        break;
      }
    }
    note(state, value);
    return true;
  }

  static bool fills(std::size_t /*size*/) { return false; }
  static bool knows(const State& state, std::size_t size) { return state.notes.size() == size; }

  Measure delta;

 private:
  static bool isNan(const Value& value) { return std::not_equal_to<>()(value, value); }

  /// Removes those that `value` exceeds from the heap, and returns how many.
  std::size_t takeStragglers(std::vector<Value>& heap, const Value& value) const {
    const std::size_t before = heap.size();
    while (!heap.empty() && delta.exceeds(value, heap.front())) {
      std::pop_heap(heap.begin(), heap.end(), std::greater<>());
      heap.pop_back();
    }
    return before - heap.size();
  }

  static void note(State& state, const Value& value) {
    const bool straggler = state.greatest && value < *state.greatest;
    state.notes.push({value, straggler});
    if (straggler) {
      state.stragglers.push_back(value);
      std::push_heap(state.stragglers.begin(), state.stragglers.end(), std::greater<>());
    } else if (!isNan(value)) {
      state.greatest = value;
    }
  }
};

}  // namespace weir::detail::policy
