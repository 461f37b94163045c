#include "weir/operators/sequence.h"

namespace weir::detail {

OperatorModel sequenceModel() {
  return {.inputs = {{.loadsFirst = true}, {}},
          .outputs = {{.time = OutputTime::None, .relays = true}},
          .regionRole = RegionRole::Member};
}

}  // namespace weir::detail
