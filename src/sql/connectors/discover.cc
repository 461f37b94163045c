#include "sql/connectors/connector.h"

namespace weir::sql {

void discoverColumns(StoredTable& table) {
  throw Mistake(table.span, "the table " + quote(table.name) + " has no columns", "declare them");
}

}  // namespace weir::sql
