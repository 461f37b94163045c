#pragma once

// Between a host program's objects and SQL's values.

#include "sql/values/type.h"
#include "sql/values/value.h"
#include "weir/io/schema.h"

namespace weir::sql {

/// The type that holds every value of a schema.
Type typeOf(const Schema& schema);

void importObject(const void* object, const Schema& schema, Value& value);

/// `value` is of the schema's type. Returns false if it is or has a NULL where the object can have
/// none. Throws `DataError` if it does not fit otherwise.
bool exportValue(const Value& value, const Schema& schema, void* object);

}  // namespace weir::sql
