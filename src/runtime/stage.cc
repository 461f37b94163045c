#include "weir/runtime/stage.h"

namespace weir::detail {

OperatorModel stageModel(OutputTime time, Duration lag, const TupleType* type) {
  return {
      .inputs = {{.type = type}},
      .outputs = {
          {.punctuation = OutputPunctuation::Preserving, .time = time, .lag = lag, .type = type}}};
}

}  // namespace weir::detail
