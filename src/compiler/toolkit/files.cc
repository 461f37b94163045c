#include "compiler/toolkit/toolkit.h"

namespace weir::compiler::toolkit {

void addFileOperators(Specs& /*specs*/) {}

}  // namespace weir::compiler::toolkit
