#pragma once

// Results that change, as steps of a pipeline.

#include <cstddef>
#include <functional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/operators/relational/rows_by_key.h"
#include "weir/pipeline/processed_stream.h"

namespace weir {

template <class Row>
class ChangingStream;

namespace detail {

/// A function of a row, as one of a change.
template <class Function>
struct OfRow {
  Function function;

  template <class Row>
  decltype(auto) operator()(const Change<Row>& change) const {
    return std::invoke(function, change.row);
  }
};

struct SameRow {
  const auto& operator()(const auto& row) const { return row; }
};

/// Adds a keyed operator, and returns a `ChangingStream` or a `ProcessedStream` of its results.
template <class Result, class... T>
auto addKeyed(const std::string& name, KeyedDefinition definition, ResultNames names,
              const Stream<T>&... inputs) {
  using Op = KeyedOperator<Inputs<T...>, Outputs<Result>>;
  Graph& graph = std::get<0>(std::tie(inputs...)).graph();
  const auto op = graph.add<Op>(name, std::move(definition));
  connectInputs(op, inputs...);
  if constexpr (isInstance<Result, Change>) {
    return ChangingStream<RowOf<Result>>({graph, op.out(), std::move(names)});
  } else {
    return ProcessedStream<Op, 1>(graph, op, std::move(names));
  }
}

}  // namespace detail

/// A table that changes. Its steps take functions of a `Row`, which must give the same result
/// whenever they are given the same row, since a row is taken back by sending it again.
template <class Row>
class ChangingStream {
 public:
  /// A stream that takes back only rows which it has added, in full.
  explicit ChangingStream(Stream<Change<Row>> changes) : changes_(std::move(changes)) {}

  ChangingStream named(const std::string& name) const {
    return ChangingStream(changes_.named(name));
  }
  ChangingStream definedAs(const std::string& text) const {
    return ChangingStream(changes_.definedAs(text));
  }

  template <class Function>
  auto map(Function function) const {
    static_assert(detail::Returns<const Function&, Row>,
                  "map takes a function of const Row& with a result, which is not mutable");
    using Out = detail::Mapped<const Function, Row>;
    return ChangingStream<Out>(
        changes_.map([function = std::move(function)](const Change<Row>& change) {
          return Change<Out>{change.kind, Out(std::invoke(function, change.row))};
        }));
  }

  template <class Predicate>
  ChangingStream filter(Predicate predicate) const {
    static_assert(detail::Returns<const Predicate&, Row>,
                  "filter takes a predicate of const Row&, which is not mutable");
    return ChangingStream(changes_.filter(detail::OfRow<Predicate>{std::move(predicate)}));
  }

  /// The rows of both.
  ChangingStream merge(const ChangingStream& other) const {
    return ChangingStream(changes_.merge(other.changes_));
  }

  /// For an aggregate, a top, a join, upserts or a process.
  template <class... Selectors>
  auto keyBy(Selectors... selectors) const {
    std::vector<std::string> names{std::string(fieldName<Row>(selectors))...};
    using KeyOf = detail::OfRow<decltype(detail::keyOf(selectors...))>;
    return KeyedStream<Change<Row>, KeyOf>{
        changes_, {detail::keyOf(std::move(selectors)...)}, std::move(names)};
  }

  // As `KeyedStream`'s, over all rows.
  auto aggregate(const auto&... aggregates) const { return changes_.aggregate(aggregates...); }
  auto top(std::size_t count, const auto&... order) const { return changes_.top(count, order...); }
  auto rank(std::size_t count, const auto&... order) const {
    return changes_.rank(count, order...);
  }

  /// Every change, as it happens.
  const Stream<Change<Row>>& changes() const { return changes_; }

  /// The rows that are left when the input has ended. Steps whose changes lead nowhere else then
  /// send only those.
  Stream<Row> table() const {
    return detail::addKeyed<Row>("table",
                                 defineFinalTable(rowSpecOf<Change<Row>, Row, Change<Row>>(
                                     detail::Unkeyed(), detail::SameRow())),
                                 changes_.resultNames(), changes_);
  }

  /// Writes the changes, with the kind of each in a first column, `op`.
  OperatorId write(const auto& destination) const { return changes_.write(destination); }

 private:
  Stream<Change<Row>> changes_;
};

}  // namespace weir
