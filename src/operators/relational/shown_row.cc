#include "operators/relational/shown_row.h"

namespace weir::detail {

void takeTable(KeyedDefinition& definition, std::optional<Duration> expiry, InputChanges changes) {
  definition.options = {.arrivalOrder = true, .expiry = expiry};
  definition.inputs = {
      {.changes = expiry && changes != InputChanges::Refused ? InputChanges::Expiring : changes}};
  definition.inputOrder = expiry ? InputOrder::Always : InputOrder::WhenFinite;
  definition.atEnd = KeyedDefinition::AtEnd::EachKey;
  definition.timerSubject = "key that expires";
}

}  // namespace weir::detail
