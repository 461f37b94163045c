#include "compiler/operator_spec.h"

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

}  // namespace weir::compiler
