#include "compiler/toolkit/toolkit.h"

namespace weir::compiler::toolkit {

void addWindowOperators(Specs& /*specs*/) {}

}  // namespace weir::compiler::toolkit
