#pragma once

// Writes the translation units that hold a toolkit's own C++. They lack the prelude and the types.

#include <cstddef>
#include <vector>

#include "compiler/generated.h"
#include "compiler/native/ibm_types.h"
#include "compiler/operator_code.h"
#include "compiler/topology.h"

namespace weir::compiler {

/// Has `code` add the invocation of a C++ primitive operator. Its logic belongs after the `text`.
GeneratedCode::NativeUnit writePrimitive(const Program& program, const Topology& topology,
                                         std::size_t invocation, OperatorCode& code,
                                         IbmTypes& types);

/// Defines the wrappers that `Definitions::nativeCall` has declared, in a unit for each header.
std::vector<GeneratedCode::NativeUnit> writeNativeFunctions(IbmTypes& types);

}  // namespace weir::compiler
