#include "weir/runtime/stage.h"

namespace weir::detail {

OperatorModel stageModel(OutputTime time, Duration lag) {
  return {.outputs = {{.punctuation = OutputPunctuation::Preserving, .time = time, .lag = lag}}};
}

}  // namespace weir::detail
