#pragma once

#include <string>
#include <vector>

#include "io/json/bindings.h"

namespace weir::detail {

/// Notes in `states` what a value shows of the columns within `binding`. True if it leaves a doubt
/// that a later record might settle.
bool surveyJson(simdjson::dom::element value, JsonBinding& binding, const ValueParser& values,
                ColumnStates& states);

/// A line for each optional member within `binding` that no record has had.
std::vector<std::string> absentMembers(const JsonBinding& binding, const ColumnStates& states);

}  // namespace weir::detail
