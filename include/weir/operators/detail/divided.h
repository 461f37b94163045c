#pragma once

// Several aggregates, of which an operator keeps some in one way and some in another.

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

#include "weir/window/detail/retraction.h"

namespace weir::detail {

template <bool IsHere, class Part>
auto keptIf([[maybe_unused]] const Part& part) {
  if constexpr (IsHere) {
    return part;
  } else {
    return Elsewhere();
  }
}

template <class Part>
concept IsElsewhere = std::is_same_v<std::decay_t<Part>, Elsewhere>;

/// Whether any part of an `AllOf` is there.
template <class All>
inline constexpr bool hasAny = false;
template <class... Parts>
inline constexpr bool hasAny<AllOf<Parts...>> = (!IsElsewhere<Parts> || ...);

/// The parts that are not `Elsewhere` must have `retract`.
template <class... Parts>
void retractFrom(const AllOf<Parts...>& all, typename AllOf<Parts...>::State& state,
                 const auto& row) {
  const auto retractOne = [&]([[maybe_unused]] const auto& part, [[maybe_unused]] auto& own) {
    if constexpr (!IsElsewhere<decltype(part)>) part.retract(own, row);
  };
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    (retractOne(get<I>(all.parts), get<I>(state)), ...);
  }(std::index_sequence_for<Parts...>());
}

/// `resultOf(i)` of the one aggregate, or a `std::tuple` of that for each of several.
template <std::size_t Count>
auto resultsOf(const auto& resultOf) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    if constexpr (Count == 1) {
      return resultOf(std::integral_constant<std::size_t, 0>());
    } else {
      return std::tuple<decltype(resultOf(std::integral_constant<std::size_t, I>()))...>(
          resultOf(std::integral_constant<std::size_t, I>())...);
    }
  }(std::make_index_sequence<Count>());
}

/// The type of that, for these parts.
template <class... Parts>
struct ValueOfParts {
  using Type = std::tuple<ResultOf<Parts>...>;
};
template <class Part>
struct ValueOfParts<Part> {
  using Type = ResultOf<Part>;
};

}  // namespace weir::detail
