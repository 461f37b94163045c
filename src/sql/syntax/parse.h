#pragma once

#include <vector>

#include "sql/syntax/lexer.h"
#include "sql/syntax/tree.h"

namespace weir::sql::syntax {

/// The statements point into `source`, whose secrets are blotted out. Throws `Mistake`.
std::vector<Statement> parse(Source& source, const Parameters& parameters);

/// Whether a name needs quotes because it is a keyword.
bool isReserved(std::string_view wordInCapitals);

}  // namespace weir::sql::syntax
