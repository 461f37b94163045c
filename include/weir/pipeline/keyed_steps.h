#pragma once

// Aggregates, ranks and choices of rows by key, as steps of a pipeline.

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

#include "weir/operators/relational/over.h"
#include "weir/operators/relational/running_aggregate.h"
#include "weir/operators/relational/top_n.h"
#include "weir/pipeline/changing_stream.h"

namespace weir {
namespace detail {

template <class T, class KeyOf, class... Parts>
auto addRunningAggregate(const KeyedStream<T, KeyOf>& keyed, const Parts&... parts) {
  static_assert(sizeof...(Parts) > 0, "name at least one aggregate");
  using Key = KeyFrom<KeyOf, T>;
  using Value = typename ValueOfParts<Parts...>::Type;
  using Result = Change<GroupResult<Key, Value>>;
  const ResultNames names{keyed.keyNames, {nameOf(parts)...}};
  const auto make = [](Key& key, Value& value) {
    return GroupResult<Key, Value>{std::move(key), std::move(value)};
  };
  return addKeyed<Result>("aggregate",
                          runningAggregateOf<T, Result>(describeContents<Key, Value>(names),
                                                        keyed.expiry, keyed.keyOf, make, parts...),
                          names, keyed.stream);
}

template <class T, class KeyOf, bool Bounded, class... Parts>
auto addOver(const KeyedStream<T, KeyOf>& keyed, const Frame<Bounded>& frame,
             const Parts&... parts) {
  static_assert(sizeof...(Parts) > 0, "name at least one aggregate or lag");
  using Value = typename ValueOfParts<Parts...>::Type;
  using Result = OverResult<T, Value>;
  const ResultNames names{keyed.keyNames, {nameOf(parts)...}, {keyed.stream.resultNames()}};
  const auto make = [](const T& row, Value& value) { return Result{row, std::move(value)}; };
  return addKeyed<Result>(
      "over",
      overOf<T, Result>(describeContents<KeyFrom<KeyOf, T>, Value>(names), frame,
                        {.expiry = keyed.expiry}, keyed.keyOf, make, parts...),
      names, keyed.stream);
}

template <class Result, class T, class KeyOf>
auto addTop(const KeyedStream<T, KeyOf>& keyed, TopOptions options, auto make,
            const auto&... order) {
  options.expiry = keyed.expiry;
  return addKeyed<Result>("top", topOf<T, Result>(options, keyed.keyOf, make, order...),
                          keyed.stream.resultNames(), keyed.stream);
}

}  // namespace detail

template <class T, class KeyOf>
auto KeyedStream<T, KeyOf>::aggregate(const auto&... aggregates) const {
  constexpr bool mayBeEmpty = std::is_same_v<detail::KeyFrom<KeyOf, T>, NoKey>;
  return detail::addRunningAggregate(
      *this, detail::bindAggregate<detail::RowOf<T>, mayBeEmpty>(aggregates)...);
}

template <class T, class KeyOf>
auto KeyedStream<T, KeyOf>::over(const auto& frame, const auto&... aggregates) const {
  return detail::addOver(*this, frame, detail::bindOverPart<T>(aggregates)...);
}

template <class T, class KeyOf>
auto KeyedStream<T, KeyOf>::top(std::size_t count, const auto&... order) const {
  using Row = detail::RowOf<T>;
  const auto make = [](const Row& row, std::int64_t, const Window&) { return row; };
  return detail::addTop<Change<Row>>(*this, {count}, make, order...);
}

template <class T, class KeyOf>
auto KeyedStream<T, KeyOf>::rank(std::size_t count, const auto&... order) const {
  using Row = detail::RowOf<T>;
  const auto make = [](const Row& row, std::int64_t place, const Window&) {
    return Ranked<Row>{place, row};
  };
  return detail::addTop<Change<Ranked<Row>>>(*this, {count, true}, make, order...);
}

template <class T, class KeyOf>
auto KeyedStream<T, KeyOf>::top(const TimeWindows& windows, std::size_t count,
                                const auto&... order) const {
  using Row = detail::RowOf<T>;
  const auto make = [](const Row& row, std::int64_t place, const Window& own) {
    return WindowRanked<Row>{own, place, row};
  };
  return detail::addTop<WindowRanked<Row>>(*this, {count, true, windows}, make, order...);
}

template <class T, class KeyOf>
auto KeyedStream<T, KeyOf>::first(RowOrder order) const {
  using Row = detail::RowOf<T>;
  return detail::addKeyed<Row>(
      "first", defineFirst(rowSpecOf<T, Row>(keyOf, detail::SameRow(), expiry), order),
      stream.resultNames(), stream);
}

template <class T, class KeyOf>
auto KeyedStream<T, KeyOf>::last(RowOrder order) const {
  using Result = Change<detail::RowOf<T>>;
  return detail::addKeyed<Result>(
      "last", defineLast(rowSpecOf<T, Result, Result>(keyOf, detail::SameRow(), expiry), order),
      stream.resultNames(), stream);
}

template <class T, class KeyOf>
auto KeyedStream<T, KeyOf>::upserts() const {
  static_assert(detail::Changing<T>, "upserts are made of changes: put last() before it");
  using Row = detail::RowOf<T>;
  const auto make = [](const Row& row, UpsertKind kind) { return Upsert<Row>{kind, row}; };
  return detail::addKeyed<Upsert<Row>>(
      "upserts", defineUpserts(rowSpecOf<T, Upsert<Row>, T>(keyOf, make, expiry)),
      stream.resultNames(), stream);
}

template <class T>
auto Stream<T>::sortByTime() const {
  using Row = detail::RowOf<T>;
  return detail::addKeyed<Row>(
      "sort", defineTimeSort(rowSpecOf<T, Row>(detail::Unkeyed(), detail::SameRow())), names_,
      *this);
}

}  // namespace weir
