#pragma once

// SPL's output functions, where their arithmetic is not that of Weir's own aggregates: a result has
// its argument's type, strings are joined, and lists go element by element.

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/spl/detail/values.h"
#include "weir/window/aggregates.h"
#include "weir/window/groups.h"

namespace weir::spl::fold {

using weir::detail::Collect, weir::detail::CollectArgMax, weir::detail::CollectArgMin,
    weir::detail::CollectDistinct, weir::detail::Count, weir::detail::CountByDistinct,
    weir::detail::First, weir::detail::Last, weir::detail::MaxCount, weir::detail::MinCount;

using weir::detail::ApproxCountDistinct, weir::detail::ApproxPercentile, weir::detail::Correlation,
    weir::detail::Percentile, weir::detail::PopulationCovariance, weir::detail::PopulationVariance,
    weir::detail::SampleCovariance, weir::detail::SampleVariance;

template <class V>
using Any = Last<V>;
template <class V>
using CountDistinct = weir::detail::Tally<V>;
template <class V>
using CountIf = weir::detail::CountTrue<V>;
template <class V>
using Median = weir::detail::Percentile<V>;

[[noreturn]] void throwUnequalLists(std::size_t one, std::size_t other);
[[noreturn]] void throwTooNarrow(const std::string& value, std::size_t bits);

template <class Fold>
struct ByElement {
  static constexpr bool ignoresOrder = weir::detail::OrderFree<Fold>;
  struct State {
    bool started = false;
    std::vector<weir::detail::policy::Boxed<typename Fold::State>> elements;
    friend WEIR_FIELDS(State, started, elements);
  };
  static void add(State& state, const auto& list, Arrival arrival) {
    fit(state, list.size());
    for (std::size_t i = 0; i < list.size(); ++i) {
      Fold::add(state.elements[i].value, list[i], arrival);
    }
  }
  static void merge(State& state, const State& other) {
    if (other.started) fit(state, other.elements.size());
    for (std::size_t i = 0; i < other.elements.size(); ++i) {
      Fold::merge(state.elements[i].value, other.elements[i].value);
    }
  }
  static auto result(const State& state) {
    std::vector<weir::detail::ResultOf<Fold>> list(state.elements.size());
    for (std::size_t i = 0; i < list.size(); ++i) list[i] = Fold::result(state.elements[i].value);
    return list;
  }

 private:
  static void fit(State& state, std::size_t size) {
    if (!std::exchange(state.started, true)) state.elements.resize(size);
    if (state.elements.size() != size) throwUnequalLists(state.elements.size(), size);
  }
};

/// It must be `Counted`, so that lists of another size may follow once all have been removed.
template <class Fold>
struct RemovingByElement : ByElement<Fold> {
  static void remove(typename ByElement<Fold>::State& state, const auto& list) {
    weir::detail::checkLoaded(state.elements.size() == list.size());
    for (std::size_t i = 0; i < list.size(); ++i) Fold::remove(state.elements[i].value, list[i]);
  }
};

/// A sum of integers has 64 bits until `as` gives it its type, and never wraps.
template <class V>
struct Sum : weir::detail::Sum<V> {};

template <>
struct Sum<std::string> : Collect<std::string> {
  static constexpr bool total = false;
  static std::string result(const State& state);
};

template <>
struct Sum<Ustring> : Sum<std::string> {
  static void add(State& state, const Ustring& text, Arrival arrival) {
    Sum<std::string>::add(state, text.utf8, arrival);
  }
  static Ustring result(const State& state) { return {Sum<std::string>::result(state)}; }
};

/// A mean or deviation of integers. `as` takes the member that suits the type that is wanted.
template <class V>
struct Fraction {
  V whole = 0;
  double exact = 0;
};

template <class V>
using FractionOf = std::conditional_t<std::is_integral_v<V>, Fraction<V>, V>;

template <class V>
struct Average : weir::detail::Mean<V> {
  static FractionOf<V> result(const typename Average::State& state) {
    if (state.count == 0) return {};
    const auto mean = static_cast<V>(state.sum / static_cast<decltype(state.sum)>(state.count));
    if constexpr (std::is_integral_v<V>) {
      return {mean, weir::detail::Mean<V>::result(state)};
    } else {
      return mean;
    }
  }
};

template <class V, int Lost>
struct Deviation : weir::detail::Moments<V> {
  static FractionOf<V> result(const typename Deviation::State& state) {
    if (state.count <= Lost) return {};
    const double deviation = std::sqrt(state.squares / (state.count - Lost));
    if constexpr (std::is_integral_v<V>) {
      // So that rounding does not turn a deviation of 2 into 1.
      return {static_cast<V>(static_cast<std::uint64_t>(deviation * (1 + 1e-13))), deviation};
    } else {
      return static_cast<V>(deviation);
    }
  }
};

template <class V>
using SampleStdDev = Deviation<V, 1>;
template <class V>
using PopulationStdDev = Deviation<V, 0>;

template <class V>
struct Min : weir::detail::Min<V> {};
template <class V>
struct Max : weir::detail::Max<V> {};

template <class V>
struct Sum<std::vector<V>> : ByElement<Sum<V>> {};
template <class V>
struct Average<std::vector<V>> : ByElement<Average<V>> {};
template <class V>
struct Min<std::vector<V>> : ByElement<Min<V>> {};
template <class V>
struct Max<std::vector<V>> : ByElement<Max<V>> {};

/// `Aggregate`'s sum. It differs only in how it is saved: that of any integers as unsigned bits.
template <class V>
struct UnsignedSum : Sum<V> {};
template <std::signed_integral V>
struct UnsignedSum<V> {
  using State = std::uint64_t;
  static void add(State& state, V value, Arrival) { merge(state, static_cast<State>(value)); }
  static void merge(State& state, State other) {
    std::int64_t sum = result(state);
    Sum<V>::merge(sum, result(other));
    state = static_cast<State>(sum);
  }
  static std::int64_t result(State state) { return static_cast<std::int64_t>(state); }
};
template <std::unsigned_integral V>
struct UnsignedSum<V> : Sum<std::uint64_t> {};
template <class V>
struct UnsignedSum<std::vector<V>> : ByElement<UnsignedSum<V>> {};

/// `Fold` over what the selector picks, null or not.
template <class T, template <class> class Fold, class Selector>
auto ofAll(const Selector& selector) {
  using Value = weir::detail::Selected<Selector, T>;
  return weir::detail::SelectedFold<T, Selector, Fold<Value>, false>{{}, selector};
}

/// `Fold` over what the selector picks, unless that is null.
template <class T, template <class> class Fold, bool MayBeEmpty, class Selector>
auto ofPresent(const Selector& selector) {
  return weir::detail::FoldOver<T, Selector, Fold, MayBeEmpty>{{}, selector};
}

template <class T, bool Greatest, bool MayBeEmpty, class By, class Pick>
auto argExtreme(const By& by, const Pick& pick) {
  return weir::detail::BoundArgExtreme<T, By, Pick, Greatest, MayBeEmpty>{by, pick, {}};
}

/// Runs `Custom` as the tuples come, which only a window with one set of contents at a time allows.
template <class Init, class Step>
struct Stepping {
  /// Whether the window has had a tuple.
  using State = bool;
  Init init;
  Step step;

  void add(State& started, const auto& tuple) const {
    if (!std::exchange(started, true)) init();
    step(tuple);
  }
  static bool result(State started) { return started; }
};

/// A fold's result in the type that SPL gives it. Where there is none, that is the type's default.
/// An integer that does not fit is an error.
template <class To, class From>
To as(From&& from) {
  using Plain = std::decay_t<From>;
  if constexpr (std::is_same_v<To, Plain>) {
    return std::forward<From>(from);
  } else if constexpr (weir::detail::Optional<Plain>) {
    return from ? as<To>(*std::forward<From>(from)) : To{};
  } else if constexpr (weir::detail::Optional<To>) {
    return as<typename To::value_type>(std::forward<From>(from));
  } else if constexpr (weir::detail::Vector<To>) {
    To list;
    list.reserve(from.size());
    for (const auto& element : from) list.push_back(as<typename To::value_type>(element));
    return list;
  } else if constexpr (weir::detail::isInstance<Plain, Fraction>) {
    if constexpr (std::is_integral_v<To>) {
      return from.whole;
    } else {
      return static_cast<To>(from.exact);
    }
  } else {
    if constexpr (std::is_integral_v<To> && std::is_integral_v<Plain>) {
      if (!std::in_range<To>(from)) throwTooNarrow(std::to_string(from), 8 * sizeof(To));
    }
    return static_cast<To>(from);
  }
}

std::size_t countAll(const auto& groups) {
  std::size_t all = 0;
  for (const auto& group : groups) all += static_cast<std::size_t>(group.count);
  return all;
}

std::vector<std::int32_t> countByGroup(const auto& groups) {
  std::vector<std::int32_t> counts(groups.size());
  for (std::size_t i = 0; i < counts.size(); ++i) {
    counts[i] = as<std::int32_t>(groups[i].count);
  }
  return counts;
}

}  // namespace weir::spl::fold

namespace weir::detail {

template <std::integral V>
struct Removing<spl::fold::Sum<V>> {
  using Type = WideSum<V>;
};
template <std::integral V>
struct Removing<spl::fold::Sum<std::vector<V>>> {
  using Type = Counted<spl::fold::RemovingByElement<WideSum<V>>, false>;
};
template <std::integral V>
struct Removing<spl::fold::Average<std::vector<V>>> {
  using Type = Counted<spl::fold::RemovingByElement<spl::fold::Average<V>>, false>;
};

}  // namespace weir::detail
