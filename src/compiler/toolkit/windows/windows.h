#pragma once

// What the specs of Aggregate, Sort, Join and Window share.

#include <functional>
#include <string>

#include "compiler/toolkit/common.h"
#include "weir/core/time.h"

namespace weir::compiler::toolkit::windows {

OperatorSpec aggregateSpec();
OperatorSpec sortSpec();
OperatorSpec joinSpec();
OperatorSpec windowSpec();

/// Expressions over the tuple of `port`, as many as are given.
ParameterSpec keyParameter(const std::string& name, std::size_t port = 0);

/// That of an operator whose one input has a `window` clause, and which makes window markers.
OperatorModel windowedModel(const Invocation& op);
bool hasNoPunctWindow(const Invocation& op);

/// Reports a `partitioned` window without the parameter, and the reverse.
void checkPartitioning(const Invocation& op, Diagnostics& diagnostics, const std::string& parameter,
                       std::size_t port = 0);
/// Reports a sliding window with another trigger than count(1).
void checkFiresAtEachTuple(const Invocation& op, Diagnostics& diagnostics, std::size_t port = 0);
/// Reports the counts and times of a `window` clause that are known to be out of range.
void checkSizes(const WindowClause& window, Diagnostics& diagnostics);

/// Reports the `UsageError` with which the library refuses a value, if it is known.
void checkCount(const ExpressionPtr& value, Diagnostics& diagnostics,
                const std::function<void(std::int64_t)>& use);
void checkSeconds(const ExpressionPtr& value, Diagnostics& diagnostics,
                  const std::function<void(Duration)>& use);

// Each of these gives C++.
std::string durationOf(const ExpressionPtr& seconds, OperatorCode& code);
std::string countOf(const ExpressionPtr& count, OperatorCode& code);
/// What `weir::tumbling`, `weir::sliding` or `weir::timeInterval` makes of the port's clause.
std::string windowOf(const Invocation& op, OperatorCode& code, std::size_t port = 0);
std::string evictionOf(const Invocation& op, OperatorCode& code, std::size_t port = 0);
std::string minimumGapOf(const Invocation& op, OperatorCode& code);
/// A lambda for each of the parameter's values.
std::vector<std::string> selectorsOf(const Invocation& op, OperatorCode& code,
                                     const std::string& parameter, std::size_t port = 0);

}  // namespace weir::compiler::toolkit::windows
