#pragma once

// What CsvSource and JsonSource share with the other readers of their formats.

#include <vector>

#include "compiler/operator_code.h"
#include "compiler/operator_spec.h"

namespace weir::compiler::toolkit {

/// Those that say where the attributes are, and how times and numbers are spelled.
std::vector<ParameterSpec> valueParameters();

/// Declares `options`, which are `CsvReadOptions` if `format` is "Csv", and so on.
void emitTableOptions(const Invocation& op, OperatorCode& code, const std::string& format);

/// For a second output, which carries the rows that are skipped.
void checkBadRows(const Invocation& op, Diagnostics& diagnostics);
void emitBadRows(const Invocation& op, OperatorCode& code);

/// Reports what a pattern for times leaves with no effect.
void checkTimeFormat(const Invocation& op, Diagnostics& diagnostics);

}  // namespace weir::compiler::toolkit
