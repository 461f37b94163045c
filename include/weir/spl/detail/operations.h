#pragma once

// SPL's operators on values. Integers wrap round, and what C++ leaves undefined is a
// `RuntimeError`.

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/spl/detail/collections.h"
#include "weir/spl/detail/error.h"
#include "weir/spl/detail/values.h"

namespace weir::spl::op {

[[noreturn]] void fail(const char* message);

[[noreturn]] void failToReturn(const char* place);

/// Throws `RuntimeError` if the thread's stack is nearly used up.
void checkStack(const char* place);

std::vector<std::string> stringsOf(std::span<const std::string_view> texts);
std::string concat(std::initializer_list<std::string_view> parts);
Instant sum(const Instant& a, const Instant& b);
Instant difference(const Instant& a, const Instant& b);

template <class T>
T wrap(std::uint64_t bits) {
  return static_cast<T>(bits);
}

inline constexpr auto add = []<class T>(const T& a, const T& b) -> T {
  if constexpr (std::is_integral_v<T>) {
    return wrap<T>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
  } else if constexpr (std::is_same_v<T, Instant>) {
    return sum(a, b);
  } else if constexpr (std::is_same_v<T, Ustring>) {
    return {a.utf8 + b.utf8};
  } else {
    return a + b;
  }
};

inline constexpr auto subtract = []<class T>(const T& a, const T& b) -> T {
  if constexpr (std::is_integral_v<T>) {
    return wrap<T>(static_cast<std::uint64_t>(a) - static_cast<std::uint64_t>(b));
  } else if constexpr (std::is_same_v<T, Instant>) {
    return difference(a, b);
  } else {
    return a - b;
  }
};

inline constexpr auto multiply = []<class T>(T a, T b) -> T {
  if constexpr (std::is_integral_v<T>) {
    return wrap<T>(static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b));
  } else {
    return a * b;
  }
};

inline constexpr auto divide = []<class T>(T a, T b) -> T {
  if constexpr (std::is_integral_v<T>) {
    if (b == 0) fail("division by zero");
    if (std::cmp_equal(b, -1)) return subtract(T{}, a);
  }
  return static_cast<T>(a / b);
};

inline constexpr auto remainder = []<class T>(T a, T b) -> T {
  if (b == 0) fail("division by zero");
  return std::cmp_equal(b, -1) ? T{} : static_cast<T>(a % b);
};

/// A count of the type's width or more shifts every bit out.
inline constexpr auto shiftLeft = []<class T>(T a, auto count) -> T {
  if (std::cmp_less(count, 0)) fail("a shift by a negative count");
  return std::cmp_less(count, 64) ? wrap<T>(static_cast<std::uint64_t>(a) << count) : T{};
};

inline constexpr auto shiftRight = []<class T>(T a, auto count) -> T {
  if (std::cmp_less(count, 0)) fail("a shift by a negative count");
  const std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t> wide = a;
  return static_cast<T>(std::cmp_less(count, 64) ? wide >> count : wide >> 63 >> 1);
};

inline constexpr auto bitAnd = []<class T>(T a, T b) { return static_cast<T>(a & b); };
inline constexpr auto bitOr = []<class T>(T a, T b) { return static_cast<T>(a | b); };
inline constexpr auto bitXor = []<class T>(T a, T b) { return static_cast<T>(a ^ b); };
inline constexpr auto less = [](const auto& a, const auto& b) { return a < b; };
inline constexpr auto lessOrEqual = [](const auto& a, const auto& b) { return a <= b; };
inline constexpr auto greater = [](const auto& a, const auto& b) { return a > b; };
inline constexpr auto greaterOrEqual = [](const auto& a, const auto& b) { return a >= b; };
inline constexpr auto equal = [](const auto& a, const auto& b) { return a == b; };
inline constexpr auto unequal = [](const auto& a, const auto& b) { return !(a == b); };

/// `+=` and its kin. The place may be an element of a `std::vector<bool>`.
template <class T, class Place, class Operator, class Value>
void update(Place&& place, Operator apply, const Value& value) {
  place = apply(static_cast<const T&>(place), value);
}

/// `++` and `--`, before their operand and after it.
template <class T, class Operator>
T stepBefore(T& value, Operator step) {
  return value = step(value, T{1});
}
template <class T, class Operator>
T stepAfter(T& value, Operator step) {
  return std::exchange(value, step(value, T{1}));
}

/// Applies `function` to a list's elements or a map's values.
template <class Result, class Collection, class Function>
Result each(const Collection& collection, const Function& function) {
  Result result;
  for (const auto& element : collection) {
    if constexpr (weir::detail::Vector<Result>) {
      result.push_back(function(element));
    } else {
      result.assign(element.first, function(element.second));
    }
  }
  return result;
}

template <class Result, class A, class B, class Operator>
Result pairwise(const std::vector<A>& a, const std::vector<B>& b, Operator apply) {
  if (a.size() != b.size())
    fail("an element-by-element operator is given lists of different sizes");
  Result result(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) result[i] = apply(a[i], b[i]);
  return result;
}

template <class Result, class K, class A, class B, class Operator>
Result pairwise(const Map<K, A>& a, const Map<K, B>& b, Operator apply) {
  Result result;
  for (const auto& [key, value] : a) {
    const auto other = b.find(key);
    if (other != b.end()) result.assign(key, apply(value, other->second));
  }
  if (result.size() != a.size() || result.size() != b.size()) {
    fail("an element-by-element operator is given maps with different keys");
  }
  return result;
}

template <class Optional>
auto& unwrap(Optional&& value) {
  if (!value) fail("an optional that is null is unwrapped");
  return *value;
}

/// As x86-64 does it: a value out of a signed type's range gives its least.
template <class Integer>
Integer truncate(double value) {
  if constexpr (std::is_signed_v<Integer> && sizeof(Integer) >= 4) {
    constexpr Integer least = std::numeric_limits<Integer>::min();
    const double limit = -static_cast<double>(least);
    return value > -limit && value < limit ? static_cast<Integer>(value) : least;
  } else {
    const bool isLarge = value >= 0x1p63 && value < 0x1p64;
    return wrap<Integer>(isLarge ? static_cast<std::uint64_t>(value)
                                 : truncate<std::int64_t>(value));
  }
}

Instant instantOf(double seconds);
Instant instantOf(__int128_t ticks, std::int64_t unitNanoseconds);
double secondsOf(const Instant& instant);

/// One beyond the range of event time becomes `maxTime`, which `AssignTime` refuses.
template <class Integer>
Timestamp eventTimeOf(Integer ticks, std::int64_t unitNanoseconds) {
  std::int64_t nanoseconds = 0;
  return __builtin_mul_overflow(ticks, unitNanoseconds, &nanoseconds)
             ? maxTime
             : Timestamp(Duration(nanoseconds));
}

template <class T>
std::uint64_t hashWith(std::uint64_t hash, const T& value) {
  using weir::hashKey;
  return weir::detail::combineHashes(hash, hashKey(value));
}

}  // namespace weir::spl::op
