#include "compiler/toolkit/toolkit.h"

namespace weir::compiler::toolkit {

void addUtilityOperators(Specs& /*specs*/) {}

}  // namespace weir::compiler::toolkit
