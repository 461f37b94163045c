#pragma once

// What is different in a file whose form is declared: see `DeclaredCsv`.

#include <optional>
#include <string>
#include <string_view>

#include "io/csv/plan.h"

namespace weir::csv_text {

/// Of rows with no header. Throws `UsageError` if a member is not among the columns.
Layout declaredLayout(const Members& members, const CsvReadOptions& options);

/// Leaves `cutter` at the first row. Empty if the file is.
std::optional<Layout> readDeclaredLayout(Cutter& cutter, const Members& members,
                                         const CsvReadOptions& options);

/// As `unquote`, but blanks stay, and an escape applies to any character.
std::string_view declaredText(std::string_view field, const Dialect& dialect, std::string& scratch);

/// Reads a list or a struct of values that have no parts, from items with a separator between.
Outcome parseItems(const Plan& plan, std::string_view text, const Schema& schema, void* value);

}  // namespace weir::csv_text
