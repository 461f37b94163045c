#include "weir/window/detail/folds.h"

#include "weir/core/error.h"

namespace weir::detail {

void throwSumOverflow() {
  throw DataError("a sum does not fit in 64 bits: select the values as double");
}

}  // namespace weir::detail
