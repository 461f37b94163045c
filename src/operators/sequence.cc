#include "weir/operators/sequence.h"

namespace weir::detail {

OperatorModel sequenceModel() {
  return {.inputs = {{.loadsFirst = true}, {}},
          .outputs = {{.time = OutputTime::None, .relays = true}},
          .regionRole = RegionRole::Member,
          .inputOrder = InputOrder::InSequence};
}

}  // namespace weir::detail
