#include "compiler/toolkit/toolkit.h"

namespace weir::compiler::toolkit {

void addTableOperators(Specs& /*specs*/) {}

}  // namespace weir::compiler::toolkit
