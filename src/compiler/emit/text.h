#pragma once

#include <string>
#include <string_view>

#include "compiler/code.h"

namespace weir::compiler {

/// A C string literal.
std::string cLiteral(std::string_view text);

std::string cppName(const Variable& variable);
std::string cppName(const Function& function);

/// A literal of "file:line".
std::string placeOf(const Position& position);

}  // namespace weir::compiler
