// How a program's own words are spelled in C++.

#include "compiler/emit/text.h"

namespace weir::compiler {

std::string cppName(const Variable& variable) {
  return 'v' + std::to_string(variable.id) + cppMember(variable.name);
}

std::string cppName(const Function& function) {
  if (function.body) return 'f' + std::to_string(function.id) + cppMember(function.name);
  return "weir::spl::fn::" + (function.name == "assert" ? "assert_" : function.name);
}

std::string placeOf(const Position& position) {
  return cLiteral(position.source == nullptr
                      ? ""
                      : position.source->path + ':' + std::to_string(position.line));
}

}  // namespace weir::compiler
