#pragma once

// Values as CAST to STRING gives them.

#include <cstdint>
#include <string>

#include "sql/values/type.h"
#include "sql/values/value.h"
#include "sql/values/zone.h"

namespace weir::sql {

void appendText(const Value& value, const Type& type, const Zone& zone, std::string& text);

/// With zeros in front, up to `width` digits.
void appendPadded(std::int64_t number, int width, std::string& text);

}  // namespace weir::sql
