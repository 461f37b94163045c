#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sql/eval/expression.h"
#include "weir/window/aggregate.h"

namespace weir::sql {

using ColumnIds = std::vector<ColumnId>;

struct SortKey {
  ColumnId column;
  bool descends = false, nullsFirst = true;
};

/// A host program's aggregate. Its state is kept as bytes, which are empty at first.
struct OwnAggregate {
  std::string name;
  Type parameter, result;
  std::function<void(std::string& state, const Value& value, Arrival arrival)> add;
  std::function<void(std::string& state, const std::string& other)> merge;
  std::function<void(const std::string& state, Value& result)> finish;
};

/// One of the few aggregates that keep state. The binder writes the others in terms of these.
struct AggregateCall {
  enum class Function : std::uint8_t {
    Count,
    Sum,
    Average,
    Min,
    Max,
    PopulationVariance,
    SampleVariance,
    First,
    Last,
    Array,
    Multiset,
    /// The one row of a scalar subquery, or any of several.
    Single,
    Own,
  };

  Function function = Function::Count;
  ColumnId result = 0;
  /// Only COUNT(*) has none.
  std::optional<ColumnId> argument;
  std::optional<ColumnId> filter;
  bool isDistinct = false, keepsNulls = false;
  /// For `First`, `Last` and `Array`, in place of the order of arrival.
  std::vector<SortKey> order;
  std::shared_ptr<const OwnAggregate> own;
  Span span;

  ColumnIds reads() const;
  /// One spelling of all that it means.
  std::string text(const std::function<std::string(ColumnId)>& nameOf) const;
};

std::string textOf(std::span<const SortKey> order,
                   const std::function<std::string(ColumnId)>& nameOf);

/// A function with OVER.
struct OverCall {
  enum class Function : std::uint8_t { Aggregate, RowNumber, Rank, DenseRank, Lag, Lead };

  /// How far an end of the frame is after the row, so that PRECEDING is negative. It counts rows,
  /// or the units of the one sort key, which for a timestamp are nanoseconds. Empty is unbounded.
  using Bound = std::optional<std::int64_t>;

  Function function = Function::Aggregate;
  /// The others use only its `result`, `span` and, for LAG and LEAD, `argument`.
  AggregateCall call;
  bool countsRows = false;
  Bound from, to = 0;
  /// Of LAG and LEAD.
  std::int64_t distance = 1;

  std::string text(const std::function<std::string(ColumnId)>& nameOf) const;
};

}  // namespace weir::sql
