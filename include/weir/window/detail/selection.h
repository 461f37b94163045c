#pragma once

// Applies a fold to what a selector picks from each tuple, leaving out missing values.

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "weir/core/detail/always.h"
#include "weir/core/fields.h"
#include "weir/core/key.h"
#include "weir/window/aggregate.h"
#include "weir/window/detail/folds.h"

namespace weir::detail {

template <class Selector, class T>
using Selected = Kept<std::invoke_result_t<const Selector&, const T&>>;

template <class V>
struct Unwrap {
  using Type = V;
};
template <class V>
struct Unwrap<std::optional<V>> {
  using Type = V;
};

/// The type of a value that may be missing, when it is not.
template <class V>
using Present = typename Unwrap<V>::Type;

/// Calls `use` with the value, unless it is missing.
template <class V, class Use>
void ifPresent(const V& value, const Use& use) {
  if constexpr (Optional<V>) {
    if (value) ifPresent(*value, use);
  } else if constexpr (std::is_pointer_v<V> && Text<V>) {
    use(std::string_view(value));
  } else if constexpr (TupleLike<V> && !std::is_same_v<V, Stored<V>>) {
    use(Stored<V>(value));
  } else {
    use(value);
  }
}

/// The type of the values that a fold is given.
template <class Selector, class T, bool SkipsMissing>
using Folded =
    std::conditional_t<SkipsMissing, Present<Selected<Selector, T>>, Selected<Selector, T>>;

template <bool SkipsMissing, class V, class Use>
void useValue(const V& value, const Use& use) {
  if constexpr (SkipsMissing) {
    ifPresent(value, use);
  } else {
    use(value);
  }
}

/// Gives a fold a missing result until it has had a value.
template <class Fold>
struct MissingIfEmpty {
  static constexpr bool grows = Grows<Fold>, ignoresOrder = OrderFree<Fold>,
                        scansForResult = ScansForResult<Fold>;
  using State = std::optional<typename Fold::State>;
  [[no_unique_address]] Fold fold;

  static void add(State& state, const auto& value, Arrival arrival) {
    Fold::add(state ? *state : state.emplace(), value, arrival);
  }
  static void merge(State& state, const State& other) {
    if (other) Fold::merge(state ? *state : state.emplace(), *other);
  }
  std::optional<ResultOf<Fold>> result(const State& state) const {
    if (!state) return std::nullopt;
    return fold.result(*state);
  }
};

/// Without `SkipsMissing`, the fold is given an optional as it is.
template <class T, class Selector, class Fold, bool SkipsMissing = true>
struct SelectedFold : Fold {
  /// Even if its values are lists, unless it says that it grows.
  static constexpr bool bounded = !Grows<Fold>;
  Selector selector;

  void add(typename Fold::State& state, const T& tuple, Arrival arrival) const {
    useValue<SkipsMissing>(std::invoke(selector, tuple),
                           [&](const auto& value) { Fold::add(state, value, arrival); });
  }
};

/// `Fold` over what the selector picks, with an optional result if it may have had no value.
template <class T, class Selector, template <class> class Fold, bool MayBeEmpty,
          class V = Selected<Selector, T>, class Plain = Fold<Present<V>>>
using FoldOver = SelectedFold<T, Selector,
                              std::conditional_t<(Optional<V> || MayBeEmpty) && !TotalFold<Plain>,
                                                 MissingIfEmpty<Plain>, Plain>>;

template <class Unnamed>
struct NamedFold : Unnamed {
  std::string name;
};

/// Two selectors as one, of a score and a value. It is missing if the score is.
template <class By, class Pick>
struct Scored {
  By by;
  Pick pick;

  template <class T>
  auto operator()(const T& tuple) const {
    using Pair = std::pair<Present<Selected<By, T>>, Selected<Pick, T>>;
    std::optional<Pair> pair;
    ifPresent(std::invoke(by, tuple),
              [&](const auto& score) { pair.emplace(score, std::invoke(pick, tuple)); });
    return pair;
  }
};

/// Two selectors of numbers as one, of a pair of `double`. It is missing if either is.
template <class X, class Y>
struct Paired {
  X x;
  Y y;

  template <class T>
  auto operator()(const T& tuple) const {
    using First = Selected<X, T>;
    using Second = Selected<Y, T>;
    static_assert(std::is_arithmetic_v<Present<First>> && std::is_arithmetic_v<Present<Second>>,
                  "a covariance or correlation needs numbers");
    const std::optional<Present<First>> first = std::invoke(x, tuple);
    const std::optional<Present<Second>> second = std::invoke(y, tuple);
    const auto both = [&] {
      return std::pair(static_cast<double>(*first), static_cast<double>(*second));
    };
    if constexpr (Optional<First> || Optional<Second>) {
      return first && second ? std::optional(both()) : std::nullopt;
    } else {
      return both();
    }
  }
};

/// `given`, or else a name such as "max_price".
template <class T, class Selector>
std::string columnName(const std::string& given, const char* function, const Selector& selector) {
  if (!given.empty()) return given;
  const std::string_view field = fieldName<T>(selector);
  return field.empty() ? function : function + ("_" + std::string(field));
}

/// A built-in aggregate before it knows the type of its tuples.
template <template <class> class Fold, class Selector>
struct UnboundFold {
  const char* function;
  Selector selector;
  std::string name;

  /// Names the result's column.
  UnboundFold as(std::string column) const { return {function, selector, std::move(column)}; }

  template <class T, bool MayBeEmpty>
  auto bind() const {
    return NamedFold<FoldOver<T, Selector, Fold, MayBeEmpty>>{
        {{}, selector}, columnName<T>(name, function, selector)};
  }
};

template <class T, class By, class Pick, bool Greatest, bool MayBeEmpty>
struct BoundArgExtreme {
  static constexpr bool bounded = true;
  using Score = Present<Selected<By, T>>;
  using Picked = Selected<Pick, T>;
  struct State {
    std::optional<Score> score;
    Arrival arrival = 0;
    Picked picked{};
    friend WEIR_FIELDS(State, score, arrival, picked);
  };

  By by;
  Pick pick;
  std::string name;

  void add(State& state, const T& tuple, Arrival arrival) const {
    ifPresent(std::invoke(by, tuple), [&](const auto& score) {
      if (wins(score, arrival, state)) {
        state = {Score(score), arrival, Picked(std::invoke(pick, tuple))};
      }
    });
  }

  void merge(State& state, const State& other) const {
    if (other.score && wins(*other.score, other.arrival, state)) state = other;
  }

  auto result(const State& state) const {
    if constexpr ((Optional<Selected<By, T>> || MayBeEmpty) && !Optional<Picked>) {
      return state.score ? std::optional(state.picked) : std::nullopt;
    } else {
      return state.picked;
    }
  }

  static bool wins(const auto& score, Arrival arrival, const State& state) {
    if (!state.score || beats<Greatest>(score, *state.score)) return true;
    return arrival < state.arrival && !beats<Greatest>(*state.score, score);
  }
};

template <class By, class Pick, bool Greatest>
struct UnboundArgExtreme {
  By by;
  Pick pick;
  std::string name;

  /// Names the result's column.
  UnboundArgExtreme as(std::string column) const { return {by, pick, std::move(column)}; }

  template <class T, bool MayBeEmpty>
  BoundArgExtreme<T, By, Pick, Greatest, MayBeEmpty> bind() const {
    return {by, pick, columnName<T>(name, Greatest ? "arg_max" : "arg_min", by)};
  }
};

}  // namespace weir::detail
