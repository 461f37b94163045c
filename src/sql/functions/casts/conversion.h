#pragma once

#include <functional>
#include <optional>

#include "sql/eval/decimal.h"
#include "sql/values/type.h"
#include "sql/values/zone.h"

namespace weir::sql {

/// How the values of one type become those of another.
struct Conversion {
  /// It is not given NULL. It is empty if each value stays as it is.
  std::function<Fault(const Value& value, Value& result)> convert;
  bool mayFail = false;
  bool usesZone = false;
};

/// Empty if there is no such cast.
std::optional<Conversion> conversionOf(const Type& from, const Type& to, const Zone& zone);

}  // namespace weir::sql
