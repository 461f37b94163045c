#pragma once

#include <optional>
#include <string>

#include "sql/operators/accumulators.h"
#include "sql/plan/relation.h"
#include "weir/window/time_windows.h"

namespace weir::sql {

/// A result has the keys, then the window's start, end and time if it `showsBounds`, and then the
/// results of the calls.
struct WindowAggregation {
  const RowLayout *input, *output;
  KeyCells keys;
  Accumulators accumulators;
  /// Without them, the windows are sessions with this gap.
  std::optional<TimeWindows> windows;
  Duration gap{};
  bool showsBounds = true;
  /// In which the start and the end are shown.
  Zone zone;
  /// Not for sessions. Each firing gives a row.
  std::optional<Emission> emission;
  std::string description;
};

OperatorId addWindowAggregate(Graph& graph, const std::string& name, WindowAggregation aggregation);

}  // namespace weir::sql
