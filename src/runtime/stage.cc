#include "weir/runtime/stage.h"

namespace weir::detail {

OperatorModel stageModel(OutputTime time) {
  return {.outputs = {{.punctuation = OutputPunctuation::Preserving, .time = time}}};
}

}  // namespace weir::detail
