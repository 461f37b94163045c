#include "weir/runtime/operator_logic.h"

#include "runtime/node.h"

namespace weir {

OperatorReport OperatorLogic::report() const { return operator_->node().report(); }

}  // namespace weir
