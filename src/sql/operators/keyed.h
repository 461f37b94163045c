#pragma once

// The engine's keyed operators over SQL's rows. In each, `rows` are the types of the input and, if
// the function says so, the output.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sql/eval/calculation.h"
#include "sql/operators/accumulators.h"
#include "sql/plan/relation.h"
#include "weir/operators/relational/over.h"
#include "weir/operators/relational/pattern_spec.h"
#include "weir/operators/relational/running_aggregate.h"
#include "weir/runtime/graph.h"

namespace weir::sql {

OperatorId addKeyed(Graph& graph, const std::string& name, KeyedDefinition definition,
                    std::span<const RowLayout* const> inputs, const RowLayout& output);

/// A result has the keys, and then the results of the calls. `rows` has the output too.
KeyedDefinition defineGroups(const KeyCells& keys, Accumulators accumulators, RowTypes rows,
                             const detail::GroupOptions& options);

/// Turns upserts into changes that retract whole rows.
KeyedDefinition defineNormalization(const KeyCells& keys, RowTypes rows);

/// An `OverCall` with its columns found. Its result follows the input's columns.
struct PlacedOverCall {
  OverCall::Function function;
  PlacedCall call;
  bool countsRows;
  OverCall::Bound from, to;
  std::int64_t distance;
};

struct OverPlan {
  const RowLayout *input, *output;
  KeyCells keys;
  std::vector<PlacedOverCall> calls;
  RowTypes rows;
  std::optional<Duration> expiry;
  std::string description;
};

/// In order of event time, or of arrival. All aggregates have the one frame.
KeyedDefinition defineOverStream(const OverPlan& plan, const Frame<true>& frame, bool arrivalOrder);

/// In any order and with any frames, so that a row can change the results of others. The input may
/// change too. `rows` has the output too.
KeyedDefinition defineOverTable(const OverPlan& plan, std::vector<SortPlace> order);

/// Expressions over the rows of a match.
struct PatternCalculation {
  struct Read {
    PatternRead::Kind kind;
    std::size_t variable, offset, place;
    /// Its one call writes to the place of this read.
    Accumulators aggregate;
    /// It tells the aggregates of one pattern apart.
    std::int64_t identity = 0;
    Type type;
  };

  /// They are the calculation's inputs.
  std::vector<Read> reads;
  Calculation calculation;
};

/// `variable` is the one that it tests rows for.
PatternStep::Condition patternCondition(const RowLayout& input, PatternCalculation condition,
                                        std::size_t variable);
MatchSpec::Measure patternMeasures(const RowLayout& input, PatternCalculation measures);

}  // namespace weir::sql
