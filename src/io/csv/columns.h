#pragma once

// Parses rows into tuples a column at a time, so that the member's type is looked up once for many
// rows and each loop's branches see one kind of text.

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "io/csv/plan.h"
#include "io/csv/row_index.h"
#include "io/text/problem.h"

namespace weir::csv_text {

struct BadField {
  std::size_t row = 0;
  std::string column, text;
  Problem problem;
};

/// Fills a tuple for each row up to the first that is bad, and returns that row's first bad member.
/// Without a page, each value is read by itself.
std::optional<BadField> parseRows(const Plan& plan, const char* text, std::span<const Row> rows,
                                  void* tuples, LedgerPage* page);

/// Fills the tuple if the record only lacks fields, and the plan allows that.
bool parseShortRow(const Plan& plan, const char* text, const Flaw& flaw, void* tuple,
                   LedgerPage* page);

}  // namespace weir::csv_text
