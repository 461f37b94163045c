#pragma once

// The tables of built-in functions. Each is at the end of the file that defines its functions.

#include "sql/functions/call.h"

namespace weir::sql {

FunctionTable arithmeticFunctions();
FunctionTable comparisonFunctions();
FunctionTable logicFunctions();

}  // namespace weir::sql
