#pragma once

// Joins of two streams by key. docs/joins.md describes them.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include "weir/core/detail/always.h"
#include "weir/operators/keyed_operator.h"
#include "weir/window/time_windows.h"

namespace weir {

/// Which rows a join gives.
enum class JoinKind : std::uint8_t {
  Inner,  ///< The pairs that match.
  Left,   ///< Those, and each left row that has no partner.
  Right,  ///< Those, and each right row that has no partner.
  Full,   ///< Those, and each row of either side that has no partner.
  Semi,   ///< Each left row that has a partner, once.
  Anti,   ///< Each left row that has none.
};

/// Which rows of one key can be partners.
enum class JoinScope : std::uint8_t { Interval, Window, AsOf, Lookup, AnyTime };

/// The times that limit a `JoinScope`.
struct JoinBounds {
  /// The right row's time is from `lower` to `upper` after the left's.
  Duration lower = Duration::min(), upper = Duration::max();
  std::optional<TimeWindows> windows;
};

/// What `between`, `sameWindow`, `asOf`, `lookup` and `anyTime` return.
template <JoinScope Scope, class Condition = detail::Always>
struct JoinRule {
  JoinBounds bounds;
  Condition condition{};

  /// Rows are partners only if `further(left, right)` is true too. It must depend on them alone.
  template <class Further>
  JoinRule<Scope, Further> where(Further further) const {
    static_assert(std::is_same_v<Condition, detail::Always>, "a join has one condition: use &&");
    return {bounds, std::move(further)};
  }
};

/// The right row's event time is from `lower` to `upper` after the left's. Both bounds count, and
/// either may be negative.
JoinRule<JoinScope::Interval> between(Duration lower, Duration upper);

/// Both rows lie in one of these windows, which must be back to back.
JoinRule<JoinScope::Window> sameWindow(const TimeWindows& windows);

/// The right row is the latest at or before the left's event time, unless that is more than
/// `within` before it.
JoinRule<JoinScope::AsOf> asOf(Duration within = Duration::max());

/// The right stream is a table, which is loaded first.
inline JoinRule<JoinScope::Lookup> lookup() { return {}; }

/// Both streams are tables, and every row is kept.
inline JoinRule<JoinScope::AnyTime> anyTime() { return {}; }

/// A join without types.
struct JoinSpec {
  JoinKind kind = JoinKind::Inner;
  JoinScope scope = JoinScope::AnyTime;
  JoinBounds bounds;
  /// Only for `AnyTime`.
  std::optional<Duration> expiry;
  /// A key with no bytes is null, and matches nothing.
  KeySelector keys;
  /// The left tuple's type, and the right's.
  RowTypes rows;
  /// Empty if there is none.
  std::function<bool(const void* left, const void* right)> condition;
  /// A side that has no row is null. So is the right side of `Semi` and `Anti`.
  std::function<void(void* result, const void* left, const void* right)> make;
  /// A late row is counted, and then joined with the rows that are still kept.
  bool takesLate = false;
};

/// Throws `UsageError` if the kind or the expiry has no meaning in the scope.
KeyedDefinition defineJoin(JoinSpec spec);

/// Whether the join takes results back. It then needs an output of changes.
constexpr bool joinChanges(JoinKind kind, JoinScope scope, bool anInputChanges) {
  return scope == JoinScope::AnyTime &&
         (anInputChanges || (kind != JoinKind::Inner && kind != JoinKind::Semi));
}

namespace detail {

/// The type in which two keys are compared. It has no nulls, and is the wider of two numbers.
template <class A, class B>
struct CommonKey {
  using Type = std::conditional_t<(std::is_arithmetic_v<A> && sizeof(B) > sizeof(A)), B, A>;
};
template <class A, class B>
  requires(!Optional<B>)
struct CommonKey<std::optional<A>, B> : CommonKey<A, B> {};
template <class A, class B>
struct CommonKey<A, std::optional<B>> : CommonKey<A, B> {};
template <class... A, class... B>
struct CommonKey<std::tuple<A...>, std::tuple<B...>> {
  static_assert(sizeof...(A) == sizeof...(B), "the keys of a join must have as many parts");
  using Type = std::tuple<typename CommonKey<A, B>::Type...>;
};

/// Returns false if any part of it is null.
template <class Key, class Own>
bool appendJoinKey(std::string& bytes, const Own& key) {
  if constexpr (Optional<Own>) {
    return key && appendJoinKey<Key>(bytes, *key);
  } else if constexpr (isInstance<Own, std::tuple>) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return (appendJoinKey<std::tuple_element_t<I, Key>>(bytes, std::get<I>(key)) && ...);
    }(std::make_index_sequence<std::tuple_size_v<Own>>());
  } else if constexpr (std::is_same_v<Stored<Own>, Key>) {
    appendKeyBytes(bytes, key);
    return true;
  } else {
    static_assert(requires { Key{key}; }, "the keys of a join must be of one type");
    appendKeyBytes(bytes, Key{key});
    return true;
  }
}

template <class Left, class Right, class LeftKey, class RightKey>
KeySelector selectJoinKeys(LeftKey leftKey, RightKey rightKey) {
  using Key = typename CommonKey<Stored<std::invoke_result_t<const LeftKey&, const Left&>>,
                                 Stored<std::invoke_result_t<const RightKey&, const Right&>>>::Type;
  return {
      describeSaved<Key>(), [keyOfs = std::pair(std::move(leftKey), std::move(rightKey))](
                                const void* tuple, std::size_t port, std::string& scratch) {
        return withTuple<0, Left, Right>(tuple, port, [&](const auto& typed, auto index) {
          const auto& key = std::invoke(std::get<index>(keyOfs), typed);
          if constexpr ((WordKey<Key> || Text<Key>) && std::is_same_v<Stored<decltype(key)>, Key>) {
            return packKey(key, scratch);
          } else {
            scratch.clear();
            return appendJoinKey<Key>(scratch, key) ? PackedKey(scratch) : PackedKey();
          }
        });
      }};
}

}  // namespace detail

/// Defines a `KeyedOperator<Inputs<Left, Right>, Outputs<Result>>`. The keys' selectors take
/// tuples. `make` takes a pointer to each side's row, as `JoinSpec::make` does, and returns a
/// result's row.
template <class Left, class Right, class Result, JoinScope Scope, class Condition>
KeyedDefinition joinOf(JoinKind kind, const JoinRule<Scope, Condition>& rule, auto leftKey,
                       auto rightKey, auto make, std::optional<Duration> expiry = {}) {
  using namespace detail;
  JoinSpec spec{kind,
                Scope,
                rule.bounds,
                expiry,
                selectJoinKeys<Left, Right>(std::move(leftKey), std::move(rightKey)),
                rowTypes<Left, Right>};
  if constexpr (!std::is_same_v<Condition, Always>) {
    spec.condition = [condition = rule.condition](const void* left, const void* right) -> bool {
      return condition(rowAt<Left>(left), rowAt<Right>(right));
    };
  }
  spec.make = [make = std::move(make)](void* result, const void* left, const void* right) {
    rowAt<Result>(result) = make(left != nullptr ? &rowAt<Left>(left) : nullptr,
                                 right != nullptr ? &rowAt<Right>(right) : nullptr);
  };
  return defineJoin(std::move(spec));
}

}  // namespace weir
