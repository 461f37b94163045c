#pragma once

#include "compiler/syntax/tree.h"

namespace weir::compiler::syntax {

File parse(const Source& source);

/// Reads functions that have a semicolon in place of a body, as those of the namespace `space`.
File parsePrototypes(const Source& source, const std::string& space);

/// Reads types with "|" between them.
std::vector<TypeExpr> parseTypes(const Source& source, Diagnostics& diagnostics);

}  // namespace weir::compiler::syntax
