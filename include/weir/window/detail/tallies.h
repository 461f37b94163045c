#pragma once

// Folds that count values. Those with `remove` can follow a sliding window, since a count, unlike a
// sum of floats, is exact whatever has been taken from it.

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "weir/core/checkpoint.h"
#include "weir/core/detail/dense_table.h"
#include "weir/window/detail/folds.h"
#include "weir/window/detail/selection.h"

namespace weir::detail {

/// Iterates in the order in which its keys came, also after a restore.
template <class Key, class Value>
class DenseMap : public DenseTable<Key, std::pair<Key, Value>> {
 public:
  Value& operator[](const Key& key) {
    return this->findOrAdd(key, [&] { return std::pair(key, Value{}); }).first->second;
  }
};

/// Sorts things by when they first came.
void sortByArrival(std::vector<std::pair<Arrival, const void*>>& things);

/// How often each value has come.
template <class V>
struct Tally {
  static constexpr bool total = true, grows = true, ignoresOrder = true;
  struct Entry {
    std::int64_t count = 0;
    Arrival first = 0;
    friend WEIR_FIELDS(Entry, count, first);
  };
  using State = DenseMap<V, Entry>;

  static void add(State& state, const auto& value, Arrival arrival) {
    join(state[V(value)], {1, arrival});
  }
  static void add(State& state, const V& value, Arrival arrival) {
    join(state[value], {1, arrival});
  }
  static void remove(State& state, const auto& value) { remove(state, V(value)); }
  static void remove(State& state, const V& value) {
    const auto found = state.find(value);
    checkLoaded(found != state.end() && found->second.count > 0);
    if (--found->second.count == 0) state.erase(value);
  }
  static void merge(State& state, const State& other) {
    for (const auto& [value, entry] : other) join(state[value], entry);
  }
  static std::int64_t result(const State& state) { return std::ssize(state); }

 protected:
  /// What `pick` makes of each value and its entry, in the order in which they first came.
  template <class Result>
  static std::vector<Result> list(const State& state, const auto& pick) {
    std::vector<std::pair<Arrival, const void*>> order(state.size());
    auto next = order.begin();
    for (const auto& element : state) *next++ = {element.second.first, &element};
    sortByArrival(order);
    std::vector<Result> all(order.size());
    for (std::size_t i = 0; i < order.size(); ++i) {
      all[i] = pick(*static_cast<const typename State::value_type*>(order[i].second));
    }
    return all;
  }

 private:
  static void join(Entry& entry, const Entry& other) {
    entry.first = entry.count == 0 ? other.first : std::min(entry.first, other.first);
    entry.count += other.count;
  }
};

template <class V>
struct CollectDistinct : Tally<V> {
  static constexpr bool ignoresOrder = false;
  static std::vector<V> result(const typename Tally<V>::State& state) {
    return Tally<V>::template list<V>(state, [](const auto& each) { return each.first; });
  }
};

template <class V>
struct CountByDistinct : Tally<V> {
  static constexpr bool ignoresOrder = false;
  static std::vector<std::int64_t> result(const typename Tally<V>::State& state) {
    return Tally<V>::template list<std::int64_t>(
        state, [](const auto& each) { return each.second.count; });
  }
};

/// How many values equal the least or the greatest.
template <class V, bool Greatest>
struct ExtremeCount {
  static constexpr bool total = true, ignoresOrder = true;
  struct State {
    V value{};
    std::int64_t count = 0;
    friend WEIR_FIELDS(State, value, count);
  };
  static void add(State& state, const auto& value, Arrival) { join(state, value, 1); }
  static void merge(State& state, const State& other) {
    if (other.count != 0) join(state, other.value, other.count);
  }
  static std::int64_t result(const State& state) { return state.count; }

 private:
  static void join(State& state, const auto& value, std::int64_t count) {
    if (state.count == 0 || beats<Greatest>(value, state.value)) {
      state.value = value;
      state.count = count;
    } else if (!beats<Greatest>(state.value, value)) {
      state.count += count;
    }
  }
};

template <class V>
using MinCount = ExtremeCount<V, false>;
template <class V>
using MaxCount = ExtremeCount<V, true>;

/// Of pairs of a score and a value: the distinct values that have the least or greatest score.
template <class Pair, bool Greatest>
struct CollectAtExtreme {
  static constexpr bool total = true;
  static constexpr bool grows = true;
  using Score = typename Pair::first_type;
  using Values = CollectDistinct<typename Pair::second_type>;
  struct State {
    Score score{};
    typename Values::State values;
    friend WEIR_FIELDS(State, score, values);
  };

  static void add(State& state, const Pair& pair, Arrival arrival) {
    if (admits(state, pair.first)) Values::add(state.values, pair.second, arrival);
  }
  static void merge(State& state, const State& other) {
    if (!other.values.empty() && admits(state, other.score)) {
      Values::merge(state.values, other.values);
    }
  }
  static auto result(const State& state) { return Values::result(state.values); }

 private:
  static bool admits(State& state, const Score& score) {
    if (state.values.empty() || beats<Greatest>(score, state.score)) {
      state.score = score;
      state.values.clear();
    }
    return !beats<Greatest>(state.score, score);
  }
};

template <class Pair>
using CollectArgMin = CollectAtExtreme<Pair, false>;
template <class Pair>
using CollectArgMax = CollectAtExtreme<Pair, true>;

/// The same, with the values of every score, any of which may come to be the best.
template <class Pair, bool Greatest>
struct RankedTallies {
  using Score = typename Pair::first_type;
  using Values = CollectDistinct<typename Pair::second_type>;
  struct BestFirst {
    bool operator()(const Score& a, const Score& b) const { return beats<Greatest>(a, b); }
  };
  using State = std::map<Score, typename Values::State, BestFirst>;

  static void add(State& state, const Pair& pair, Arrival arrival) {
    Values::add(state[pair.first], pair.second, arrival);
  }
  static void remove(State& state, const Pair& pair) {
    const auto found = state.find(pair.first);
    checkLoaded(found != state.end());
    Values::remove(found->second, pair.second);
    if (found->second.empty()) state.erase(found);
  }
  static std::vector<typename Pair::second_type> result(const State& state) {
    if (state.empty()) return {};
    return Values::result(state.begin()->second);
  }
};

template <class Fold, class V>
concept Removes =
    requires(typename Fold::State& state, const V& value) { Fold::remove(state, value); };

/// Counts a fold's values, so as to start afresh when the last has been removed. With `Missing`,
/// the result is then missing.
template <class Fold, bool Missing>
struct Counted {
  static constexpr bool grows = Grows<Fold>, ignoresOrder = OrderFree<Fold>;
  struct State {
    std::int64_t count = 0;
    typename Fold::State folded{};
    friend WEIR_FIELDS(State, count, folded);
  };
  [[no_unique_address]] Fold fold;

  static void add(State& state, const auto& value, Arrival arrival) {
    Fold::add(state.folded, value, arrival);
    ++state.count;
  }
  template <class V>
    requires Removes<Fold, V>
  static void remove(State& state, const V& value) {
    Fold::remove(state.folded, value);
    if (--state.count == 0) state = State{};
  }
  auto result(const State& state) const {
    if constexpr (Missing) {
      return state.count == 0 ? std::nullopt : std::optional(fold.result(state.folded));
    } else {
      return fold.result(state.folded);
    }
  }
};

/// The fold that gives the results of `Fold`, and has `remove` if any such does. Where that is
/// another fold and has settings, `of(fold)` makes it.
template <class Fold>
struct Removing {
  using Type = Fold;
};

template <class Fold>
typename Removing<Fold>::Type removing([[maybe_unused]] const Fold& fold) {
  if constexpr (std::is_same_v<typename Removing<Fold>::Type, Fold>) {
    return fold;
  } else if constexpr (requires { Removing<Fold>::of(fold); }) {
    return Removing<Fold>::of(fold);
  } else {
    return {};
  }
}

template <class Fold>
struct Removing<MissingIfEmpty<Fold>> {
  using Type = Counted<typename Removing<Fold>::Type, true>;
  static Type of(const MissingIfEmpty<Fold>& outer) { return {removing(outer.fold)}; }
};
template <std::integral V>
struct Removing<Sum<V>> {
  using Type = WideSum<V>;
};
template <class V>
struct Removing<CountDistinct<V>> {
  using Type = Tally<V>;
};
template <class Pair, bool Greatest>
struct Removing<CollectAtExtreme<Pair, Greatest>> {
  using Type = RankedTallies<Pair, Greatest>;
};

}  // namespace weir::detail
