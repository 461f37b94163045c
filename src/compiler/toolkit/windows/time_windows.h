#pragma once

// The parameters that say which windows of event time an operator has, other than sessions.

#include <string>
#include <vector>

#include "compiler/toolkit/windows/windows.h"

namespace weir::compiler::toolkit::windows {

/// `size`, `days` or `months`, and what goes with them. If they `overlap`, `slide` and `step` too.
std::vector<ParameterSpec> withTimeWindows(std::vector<ParameterSpec> others, bool overlap);
bool hasTimeWindows(const Invocation& op);
void checkTimeWindows(const Invocation& op, Diagnostics& diagnostics);
/// C++ for a `weir::TimeWindows`.
std::string timeWindowsOf(const Invocation& op, OperatorCode& code);

/// Reports each of `parameters` that is given, unless `allowed`.
void checkNeed(const Invocation& op, Diagnostics& diagnostics,
               const std::vector<std::string>& parameters, bool allowed, const std::string& need);

}  // namespace weir::compiler::toolkit::windows
