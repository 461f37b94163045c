#pragma once

// The tables of built-in functions. Each is at the end of the file that defines its functions.

#include <map>
#include <vector>

#include "sql/functions/call.h"

namespace weir::sql {

FunctionTable arithmeticFunctions();
FunctionTable arrayFunctions();
FunctionTable comparisonFunctions();
FunctionTable editingFunctions();
FunctionTable encodingFunctions();
FunctionTable jsonBuildingFunctions();
FunctionTable jsonQueryFunctions();
FunctionTable letterFunctions();
FunctionTable likeFunctions();
FunctionTable logicFunctions();
FunctionTable mathFunctions();
FunctionTable printfFunctions();
FunctionTable randomFunctions();
FunctionTable regexFunctions();
FunctionTable roundingFunctions();
FunctionTable slicingFunctions();
FunctionTable structureFunctions();
FunctionTable timeFieldFunctions();
FunctionTable timeStepFunctions();
FunctionTable timeTextFunctions();
FunctionTable urlFunctions();

/// The forms of each function and operator, under each of its names.
using FunctionCatalog = std::map<std::string_view, std::vector<const Function*>>;
const FunctionCatalog& functionCatalog();

}  // namespace weir::sql
