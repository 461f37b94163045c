#pragma once

#include <functional>
#include <optional>
#include <string>

#include "weir/core/time.h"
#include "weir/runtime/graph.h"

namespace weir::detail {

/// What a compiler knows of an operator, and the engine cannot see.
struct OperatorNotes {
  /// Of a source: the event time that one of its tuples is likely to be given downstream.
  std::function<Timestamp(const void* tuple)> likelyTime;
  /// The submission values that it uses. A job that has finished refuses others.
  std::optional<std::string> values;
  /// For when it resumes from state that was saved with no definition.
  std::string warningOfUndefinedState;
};

/// They may be changed until the job starts.
OperatorNotes& notesOf(Graph& graph, OperatorId op);

}  // namespace weir::detail
