#include "io/owner.h"

#include "runtime/node.h"

namespace weir::detail {

std::string Owner::name() const { return Dispatch::nodeOf(op_).name; }

}  // namespace weir::detail
