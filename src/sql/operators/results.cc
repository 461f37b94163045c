#include "sql/operators/results.h"

#include <algorithm>

#include "core/type_change.h"
#include "sql/values/mistake.h"

namespace weir::sql {

void StopAtEnd::process(Punctuation punctuation, std::size_t /*port*/) {
  if (punctuation == Punctuation::FinalMarker) requestShutdown();
}

GuardRetractions::GuardRetractions(const RowLayout& rows, ResultRecipe recipe)
    : RowOperator(rowModel(rows, rows)), recipe_(std::move(recipe)) {}

void GuardRetractions::reset(Checkpoint& checkpoint) {
  const auto before = checkpoint.take<ResultRecipe>();
  const auto refuse = [&](const std::string& edit) {
    throw detail::ChangedType(
        edit +
        ", so the job would take back rows that it has never sent: undo the edit, name this "
        "operator in mayDropState, or start fresh");
  };
  for (const auto& [column, origin] : before.columns) {
    const auto now = recipe_.columns.find(column);
    if (now != recipe_.columns.end() && now->second != origin)
      refuse("the column " + quote(column) + " is now computed in another way");
  }
  if (!std::ranges::includes(recipe_.conditions, before.conditions))
    refuse("a condition on the result has been changed or removed");
  if (recipe_.conditions != before.conditions)
    warn("the result has a new condition, which is not applied to the rows that have been sent");
}

}  // namespace weir::sql
