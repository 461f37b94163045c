#include "compiler/toolkit/toolkit.h"

namespace weir::compiler::toolkit {

std::vector<BuiltinNamespace> builtinFunctions() { return {}; }

}  // namespace weir::compiler::toolkit
