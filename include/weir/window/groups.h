#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include "weir/window/detail/tallies.h"
#include "weir/window/policy/detail/fold_choice.h"
#include "weir/window/policy/detail/key_for.h"

namespace weir {

/// Those of a window's tuples that have one key.
template <class Key, class Value>
struct Group {
  Key key{};
  std::int64_t count = 0;
  /// The aggregate's result, or a `std::tuple` of several.
  Value value{};

  bool operator==(const Group&) const = default;
  friend WEIR_FIELDS(Group, key, count, value);
};

namespace detail {

template <class Key, class InnerState>
struct GroupTable {
  struct Entry {
    std::int64_t count = 0;
    InnerState state{};
    friend WEIR_FIELDS(Entry, count, state);
  };
  using Type = DenseMap<Key, Entry>;

  static void add(Type& groups, const Key& key, const auto& inner, const auto& tuple,
                  Arrival arrival) {
    Entry& entry = groups[key];
    addTo(inner, entry.state, tuple, arrival);
    ++entry.count;
  }

  template <class Inner>
  static auto result(auto& groups, const Inner& inner) {
    std::vector<Group<Key, ResultOf<Inner>>> all(groups.size());
    auto next = all.begin();
    for (auto& [key, entry] : groups) *next++ = {key, entry.count, inner.result(entry.state)};
    return all;
  }
};

/// Each group has a summary of its own, which hears when one of its tuples leaves.
template <class T, class KeyOf, class Summary>
struct GroupSlider {
  using Key = KeyFrom<KeyOf, T>;
  using Table = GroupTable<Key, typename Summary::State>;
  struct State {
    typename Table::Type groups;
    /// Of each tuple.
    policy::Queue<policy::Boxed<Key>> keys;
    friend WEIR_FIELDS(State, groups, keys);
  };
  KeyOf keyOf;
  Summary summary;

  void add(State& state, const T& tuple, Arrival arrival) const {
    const Key& key = policy::keyFor(keyOf, tuple);
    Table::add(state.groups, key, summary, tuple, arrival);
    state.keys.push({key});
  }

  void evict(State& state, std::size_t index) const {
    const Key key = state.keys.take(index).value;
    auto& entry = state.groups.find(key)->second;
    if (--entry.count == 0) {
      state.groups.erase(key);
      return;
    }
    std::size_t within = 0;
    for (std::size_t i = 0; i < index; ++i) within += sameKey(state.keys[i].value, key);
    summary.evict(entry.state, within);
  }

  bool holds(const State& state, std::size_t size) const {
    DenseMap<Key, std::size_t> sizes;
    for (const auto& key : state.keys) ++sizes[key.value];
    for (const auto& [key, entry] : state.groups) {
      const std::size_t own = sizes[key];
      if (own == 0 || !std::cmp_equal(entry.count, own) || !summary.holds(entry.state, own))
        return false;
    }
    return state.keys.size() == size && sizes.size() == state.groups.size();
  }

  auto result(State& state) const { return Table::result(state.groups, summary); }
};

template <class T, class KeyOf, class... Parts>
struct BoundGroups {
  static constexpr auto name = "groups";
  static constexpr bool grows = true;
  using Inner = decltype(aggregateOf<T>(std::declval<const Parts&>()...));
  using Table = GroupTable<KeyFrom<KeyOf, T>, typename Inner::State>;
  using State = typename Table::Type;
  KeyOf keyOf;
  Inner inner;

  void add(State& state, const T& tuple, Arrival arrival) const {
    Table::add(state, policy::keyFor(keyOf, tuple), inner, tuple, arrival);
  }
  auto result(const State& state) const { return Table::result(state, inner); }

  template <class Eviction, class Trigger>
  auto slider(const Sliding<Eviction, Trigger>& /*windows*/) const {
    const auto summarize = [](const Parts&... parts) {
      using Within = policy::WithinGroup<Eviction>;
      return policy::summaryFor<T>(Sliding<Within, Within>(), parts...);
    };
    using Slider = GroupSlider<T, KeyOf, std::invoke_result_t<decltype(summarize), Parts...>>;
    if constexpr (sizeof...(Parts) == 1) {
      return Slider{keyOf, summarize(inner)};
    } else {
      return Slider{keyOf, std::apply(summarize, inner.parts)};
    }
  }
};

template <class T, class KeyOf, class... Parts>
BoundGroups<T, KeyOf, Parts...> bindGroups(const KeyOf& keyOf, const Parts&... parts) {
  return {keyOf, aggregateOf<T>(parts...)};
}

template <class KeyOf, class... Aggregates>
struct UnboundGroups {
  KeyOf keyOf;
  std::tuple<Aggregates...> aggregates;

  template <class T, bool MayBeEmpty>
  auto bind() const {
    return std::apply(
        [&](const auto&... each) { return bindGroups<T>(keyOf, bindAggregate<T>(each)...); },
        aggregates);
  }
};

}  // namespace detail

/// An aggregate that divides a window's tuples by what `selector` picks, and gives a `std::vector`
/// with a `Group` for each, oldest first. Unlike `keyBy`, it has no say in when the window fires.
template <class Selector, class... Aggregates>
detail::UnboundGroups<Selector, Aggregates...> groupBy(Selector selector,
                                                       Aggregates... aggregates) {
  return {std::move(selector), {std::move(aggregates)...}};
}

}  // namespace weir
