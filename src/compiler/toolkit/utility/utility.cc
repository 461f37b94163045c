#include "compiler/toolkit/utility/utility.h"

namespace weir::compiler::toolkit {

void addUtilityOperators(Specs& specs) {
  utility::addSourcesAndSinks(specs);
  utility::addRouters(specs);
  utility::addKeyFilters(specs);
  utility::addMergers(specs);
  utility::addPacers(specs);
}

}  // namespace weir::compiler::toolkit
