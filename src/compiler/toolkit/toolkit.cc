#include "compiler/toolkit/toolkit.h"

namespace weir::compiler {

const std::vector<OperatorSpec>& standardOperators() {
  static const toolkit::Specs all = [] {
    toolkit::Specs specs;
    toolkit::addCustom(specs);
    toolkit::addKeyedCustom(specs);
    toolkit::addMatch(specs);
    toolkit::addUtilityOperators(specs);
    toolkit::addWindowOperators(specs);
    toolkit::addRelationalOperators(specs);
    toolkit::addFileOperators(specs);
    toolkit::addTableOperators(specs);
    toolkit::addLiveOperators(specs);
    toolkit::addCppOperator(specs);
    return specs;
  }();
  return all;
}

}  // namespace weir::compiler
