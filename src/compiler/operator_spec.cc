#include "compiler/operator_spec.h"

#include <algorithm>

namespace weir::compiler {

std::string countText(const Range& range, const std::string& noun) {
  const std::string least = std::to_string(range.least), most = std::to_string(range.most);
  if (range.most == 0) return "no " + noun;
  if (range.most == unlimited)
    return "at least " + least + ' ' + noun + (range.least == 1 ? "" : "s");
  const std::string counts = range.least == range.most
                                 ? most
                                 : least + (range.most == range.least + 1 ? " or " : " to ") + most;
  return counts + ' ' + noun + (range.most == 1 ? "" : "s");
}

const ParameterSpec* OperatorSpec::findParameter(const std::string& parameter) const {
  const auto found = std::ranges::find(parameters, parameter, &ParameterSpec::name);
  return found != parameters.end() ? &*found : nullptr;
}

}  // namespace weir::compiler
