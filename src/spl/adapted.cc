#include "weir/spl/detail/adapted.h"

namespace weir::detail {

void throwUnmatched(std::string_view member, bool isNamed) {
  throw UsageError('"' + std::string(member) +
                   (isNamed ? "\" has one type in the stream and another in the operator's struct"
                            : "\" must be both an attribute of the stream and a field of the "
                              "operator's struct"));
}

void checkPortCounts(const OperatorModel& model, std::size_t inputs, std::size_t outputs) {
  if (model.inputs.size() == inputs && model.outputs.size() == outputs) return;
  throw UsageError("its class has " + std::to_string(model.inputs.size()) + " input and " +
                   std::to_string(model.outputs.size()) + " output ports, but it is given " +
                   std::to_string(inputs) + " and " + std::to_string(outputs));
}

}  // namespace weir::detail
