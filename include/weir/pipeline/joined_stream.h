#pragma once

// Joins as steps of a pipeline.

#include <algorithm>
#include <type_traits>
#include <utility>

#include "weir/operators/relational/joins.h"
#include "weir/pipeline/changing_stream.h"

namespace weir {
namespace detail {

/// A pointer if there may be no row, and else a reference.
template <bool MayLack, class Row>
decltype(auto) sideOf(const Row* row) {
  if constexpr (MayLack) {
    return row;
  } else {
    return *row;
  }
}

template <JoinKind Kind, class Left, class LeftKey, class Right, class RightKey, JoinScope Scope,
          class Condition, class Make>
auto addJoin(const KeyedStream<Left, LeftKey>& left, const KeyedStream<Right, RightKey>& right,
             const JoinRule<Scope, Condition>& rule, Make make) {
  constexpr bool filters = Kind == JoinKind::Semi || Kind == JoinKind::Anti;
  const auto ofPointers = [make = std::move(make)](const RowOf<Left>* leftRow,
                                                   [[maybe_unused]] const RowOf<Right>* rightRow) {
    if constexpr (filters) {
      return make(*leftRow);
    } else {
      using LeftSide =
          decltype(sideOf < Kind == JoinKind::Right || Kind == JoinKind::Full > (leftRow));
      using RightSide =
          decltype(sideOf < Kind == JoinKind::Left || Kind == JoinKind::Full > (rightRow));
      static_assert(std::is_invocable_v<const Make&, LeftSide, RightSide>,
                    "a join's function takes the left row and the right: each by const reference, "
                    "or by const pointer if an outer join may have none for that side");
      return make(sideOf<std::is_pointer_v<LeftSide>>(leftRow),
                  sideOf<std::is_pointer_v<RightSide>>(rightRow));
    }
  };
  using Row = Stored<decltype(ofPointers(nullptr, nullptr))>;
  constexpr bool changes = joinChanges(Kind, Scope, Changing<Left> || Changing<Right>);
  using Result = std::conditional_t<changes, Change<Row>, Row>;
  return addKeyed<Result>(
      "join",
      joinOf<Left, Right, Result>(Kind, rule, left.keyOf, right.keyOf, ofPointers,
                                  std::max(left.expiry, right.expiry)),
      filters ? left.stream.resultNames() : ResultNames(), left.stream, right.stream);
}

}  // namespace detail

template <class T, class KeyOf>
auto KeyedStream<T, KeyOf>::join(const auto& other, const auto& rule, auto make) const {
  return detail::addJoin<JoinKind::Inner>(*this, other, rule, std::move(make));
}

template <class T, class KeyOf>
auto KeyedStream<T, KeyOf>::leftJoin(const auto& other, const auto& rule, auto make) const {
  return detail::addJoin<JoinKind::Left>(*this, other, rule, std::move(make));
}

template <class T, class KeyOf>
auto KeyedStream<T, KeyOf>::rightJoin(const auto& other, const auto& rule, auto make) const {
  return detail::addJoin<JoinKind::Right>(*this, other, rule, std::move(make));
}

template <class T, class KeyOf>
auto KeyedStream<T, KeyOf>::fullJoin(const auto& other, const auto& rule, auto make) const {
  return detail::addJoin<JoinKind::Full>(*this, other, rule, std::move(make));
}

template <class T, class KeyOf>
auto KeyedStream<T, KeyOf>::semiJoin(const auto& other, const auto& rule) const {
  return detail::addJoin<JoinKind::Semi>(*this, other, rule, detail::SameRow());
}

template <class T, class KeyOf>
auto KeyedStream<T, KeyOf>::antiJoin(const auto& other, const auto& rule) const {
  return detail::addJoin<JoinKind::Anti>(*this, other, rule, detail::SameRow());
}

}  // namespace weir
