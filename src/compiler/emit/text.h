#pragma once

#include <string>

#include "compiler/code.h"
#include "compiler/operator_code.h"

namespace weir::compiler {

std::string cppName(const Variable& variable);
std::string cppName(const Function& function);

/// A literal of "file:line".
std::string placeOf(const Position& position);

}  // namespace weir::compiler
